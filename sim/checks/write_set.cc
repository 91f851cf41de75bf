#include "sim/checks/write_set.h"

#include <algorithm>

namespace raftsim::checks {

void WriteSet::add_holdings(const etcd::Store& store, const raft::Log& log) {
  for (const etcd::Store::Segment& segment : store.segments()) add(segment.writes);
  log.for_each_run(std::max(store.applied() + 1, log.first_index()), log.last_index(), [&](const raft::EntryRun& run) {
    if (etcd::operation_in(run.content) == etcd::Operation::kWrite) add({{run.content.value}, run.first, run.count});
  });
}

void WriteSet::merge(const etcd::WriteRun& run) {
  if (run.count == 0) return;
  raft::Index first = run.first;
  raft::Index end = run.end();
  auto next = ends_.upper_bound({run.origin, end});
  while (next != ends_.begin()) {
    const auto touching = std::prev(next);
    if (touching->first.first != run.origin || touching->second < first) break;
    first = std::min(first, touching->first.second);
    end = std::max(end, touching->second);
    next = ends_.erase(touching);
  }
  ends_.insert(next, {{run.origin, first}, end});
}

std::uint64_t WriteSet::count_missing_from(WriteSet& other) {
  merge(std::exchange(open_, {}));
  other.merge(std::exchange(other.open_, {}));
  std::uint64_t missing = 0;
  for (const auto& [start, end] : ends_) {
    const auto& [origin, first] = start;
    missing += end - first;
    for (auto held = other.ends_.lower_bound({origin, end}); held != other.ends_.begin();) {
      --held;
      if (held->first.first != origin || held->second <= first) break;
      missing -= std::min(end, held->second) - std::max(first, held->first.second);
    }
  }
  return missing;
}

}  // namespace raftsim::checks
