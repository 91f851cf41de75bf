#include "tests/support/simulate.h"

#include <catch2/catch.hpp>

#include "sim/report/run_report.h"

namespace raftsim::testing {

scenario::Scenario load_text(std::string_view yaml, const std::string& policy) {
  return loader::load(loader::parse_source(yaml, "test.yaml"), {.policies = {policy}}).front();
}

std::string load_error(std::string_view yaml) {
  try {
    loader::load(loader::parse_source(yaml, "test.yaml"));
  } catch (const input::InputError& error) {
    return error.what();
  }
  return "it loads";
}

std::string story_of(const scenario::Scenario& scenario, const study::RunResult& result) {
  return report::render_run({scenario}, result, report::Format::kText, report::Detail::kFull);
}

void expect_passes(const scenario::Scenario& scenario, std::uint64_t seeds) {
  for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
    const study::RunResult result = study::run(scenario, {.seed = seed});
    INFO((result.passed() ? "" : story_of(scenario, result)));
    REQUIRE(result.passed());
  }
}

void expect_passes(std::string_view yaml, std::uint64_t seeds) { expect_passes(load_text(yaml), seeds); }

double metric(const study::RunResult& result, scenario::Quantity quantity) {
  return study::value_of(result.metrics, quantity).value();
}

}  // namespace raftsim::testing
