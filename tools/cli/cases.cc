#include "tools/cli/cases.h"

#include <fmt/core.h>

namespace raftsim::cli {

std::vector<study::Case> load_cases(const loader::Source& source, const std::string& file,
                                    const loader::Overrides& overrides) {
  std::vector<study::Case> cases;
  for (scenario::Scenario& scenario : loader::load(source, overrides)) {
    // A policy from outside the scenario is replayed by the name or path that it was asked for by.
    std::string policy = overrides.policies.empty() ? scenario.policy.name : overrides.policies[cases.size()];
    cases.push_back({std::move(scenario), {file, overrides.settings, std::move(policy)}});
  }
  return cases;
}

void check_sweep_size(std::size_t cases, std::uint64_t seeds) {
  constexpr std::uint64_t kMostRuns = 4'000'000;
  if (cases * seeds <= kMostRuns) return;
  throw input::InputError(
      input::whole("--seeds"),
      fmt::format("that makes {} runs, and the limit is {}",
                  scenario::with_commas(static_cast<std::int64_t>(cases * seeds)), scenario::with_commas(kMostRuns)));
}

}  // namespace raftsim::cli
