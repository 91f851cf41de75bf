#pragma once

#include <string>
#include <string_view>

#include "sim/loader/load.h"
#include "sim/study/run.h"

namespace raftsim::testing {

scenario::Scenario load_text(std::string_view yaml, const std::string& policy = "none");
// The message with which the loader refuses the text.
std::string load_error(std::string_view yaml);

// Fails the test, with the story of the run, unless the scenario passes on every seed.
void expect_passes(const scenario::Scenario& scenario, std::uint64_t seeds = 10);
void expect_passes(std::string_view yaml, std::uint64_t seeds = 10);

double metric(const study::RunResult& result, scenario::Quantity quantity);
std::string story_of(const scenario::Scenario& scenario, const study::RunResult& result);

}  // namespace raftsim::testing
