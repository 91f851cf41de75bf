#pragma once

#include <string>
#include <string_view>

namespace raftsim::testing {

// A behaviour that was measured on real etcd, written as events and expectations.
struct Row {
  std::string events;
  std::string members = "[a, b, c]";
  std::string flags = "{}";
  std::string rest;  // Further keys of the scenario.
};

// Runs on a settled cluster that `a` leads, with no writing client.
std::string scenario_text(std::string_view version, const Row& row);
void holds_on(std::string_view version, const Row& row);
// On 3.4.14 and on 3.5.30.
void holds_on_both(const Row& row);

}  // namespace raftsim::testing
