#include "sim/election/recommendation.h"

#include <algorithm>

namespace raftsim::election {

std::vector<Setup> timer_candidates(const Setup& base) {
  std::vector<Setup> candidates;
  for (const int timeout :
       {100, 150, 250, 350, 500, 750, 1000, 1500, 2000, 2500, 3500, 5000, 7500, 10'000, 20'000, 50'000}) {
    // etcd's tuning guide asks for ten round trips at least. Ten ticks is its default; five save traffic.
    if (timeout * 1ms < 10 * base.rtt && timeout < 50'000) continue;
    for (const int ticks : {10, 5}) {
      Setup& candidate = candidates.emplace_back(base);
      candidate.election_timeout = timeout * 1ms;
      candidate.heartbeat_interval = timeout / ticks * 1ms;
    }
  }
  return candidates;
}

Recommendation recommend(std::span<const Cell> cells, double limit_per_day) {
  std::vector<const Cell*> by_speed;
  for (const Cell& cell : cells) {
    if (cell.unfinished_trials == 0) by_speed.push_back(&cell);
  }
  std::ranges::stable_sort(by_speed, {}, [](const Cell* cell) { return cell->failover_ms.percentile(99); });

  Recommendation recommendation{.limit_per_day = limit_per_day};
  for (const Cell* cell : by_speed) {
    if (!recommendation.frontier.empty() &&
        cell->needless_elections >= recommendation.frontier.back()->needless_elections)
      continue;
    recommendation.frontier.push_back(cell);
    if (recommendation.choice == nullptr && cell->needless_interval().high <= limit_per_day)
      recommendation.choice = cell;
  }
  return recommendation;
}

}  // namespace raftsim::election
