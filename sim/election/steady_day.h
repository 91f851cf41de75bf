#pragma once

#include <cstdint>

#include "sim/election/setup.h"

namespace raftsim::election {

// A day on which no member fails, so that every election is needless.
struct SteadyDay {
  std::uint64_t elections = 0;
  Duration downtime{};
};

// Under the setup's loss, latency spikes and fsync tails, and ten writes a second unless it sets a rate.
SteadyDay run_steady_day(const Setup& setup, std::uint64_t seed);

}  // namespace raftsim::election
