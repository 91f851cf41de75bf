#pragma once

#include <span>
#include <vector>

#include "sim/election/sweep.h"

namespace raftsim::election {

// `base` under each pair of timers that is worth trying on its network.
std::vector<Setup> timer_candidates(const Setup& base);

struct Recommendation {
  // Those that no other beats on both p99 failover and needless elections, fastest first.
  std::vector<const Cell*> frontier;
  // The fastest of them whose needless elections are, at 95%, within the limit. Null if none is.
  const Cell* choice = nullptr;
  double limit_per_day = 0;
};

Recommendation recommend(std::span<const Cell> cells, double limit_per_day);

}  // namespace raftsim::election
