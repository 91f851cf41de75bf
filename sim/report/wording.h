#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/checks/timeline.h"
#include "sim/scenario/scenario.h"

namespace raftsim::report {

// "1 voter", "1,812 times".
std::string counted(std::uint64_t count, std::string_view noun);
// "a", "a and b", "a, b and c".
std::string listed(const std::vector<std::string>& items);
std::string names_of(std::span<const Slot> slots, const scenario::Scenario& scenario);

// On the scenario's wall clock if it has one, and otherwise from the start of the run.
std::string time_of(Instant instant, const scenario::Scenario& scenario);

std::string_view name_of(checks::Occurrence::Kind kind);
std::string_view name_of(checks::Actor actor);
// A step as it was carried out, such as "member_add d as learner via a".
std::string describe_step(const checks::Occurrence& what, const scenario::Scenario& scenario);
std::string describe(const checks::Occurrence& what, const scenario::Scenario& scenario);

// What a result rests on that the scenario's author may not have thought about.
std::vector<std::string> assumptions_of(const scenario::Scenario& scenario);

}  // namespace raftsim::report
