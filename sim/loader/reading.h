#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>

#include "sim/input/binding.h"
#include "sim/input/scalars.h"
#include "sim/loader/schema.pb.h"
#include "sim/scenario/scenario.h"

namespace raftsim::loader {

using Entries = google::protobuf::RepeatedPtrField<input::Entry>;
using Words = google::protobuf::RepeatedPtrField<std::string>;

// What the readers of each part of a file share: where things were written, and the scenario so far.
struct Reading {
  const input::Binding& binding;
  scenario::Scenario& scenario;
  const schema::Helm& helm = schema::Helm::default_instance();

  // `part` is a bound message or one of its strings.
  template <typename Part, typename... Arguments>
  [[noreturn]] void fail(const Part& part, fmt::format_string<Arguments...> problem, Arguments&&... arguments) const {
    throw input::InputError(binding.place_of(part), fmt::format(problem, std::forward<Arguments>(arguments)...));
  }

  Duration duration(const std::string& text) const { return input::read_duration(text, binding.place_of(text)); }

  Probability probability(const std::string& text) const {
    return Probability::of(input::read_share(text, binding.place_of(text)));
  }

  void note(std::string text) const {
    if (std::ranges::find(scenario.notes, text) == scenario.notes.end()) scenario.notes.push_back(std::move(text));
  }
};

}  // namespace raftsim::loader
