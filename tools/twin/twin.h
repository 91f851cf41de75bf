#pragma once

#include <vector>

#include "sim/study/sample.h"
#include "tools/twin/binaries.h"
#include "tools/twin/comparison.h"

namespace raftsim::twin {

// Seeds 1 to `seeds`.
std::vector<Trace> simulate(const study::Case& which, std::uint64_t seeds, const study::Workers& workers);
// The median of the simulated runs.
Duration expected_length(std::span<const Trace> simulated);

struct RealRunOptions {
  Binaries binaries;
  Duration slack{};
  std::filesystem::path logs;  // Absolute, or empty to keep none.
};

// Plays the scenario once on real etcd, in real time.
agreement::Agreement run_and_compare(const scenario::Scenario& scenario, std::span<const Trace> simulated,
                                     const RealRunOptions& options);

}  // namespace raftsim::twin
