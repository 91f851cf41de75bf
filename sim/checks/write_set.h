#pragma once

#include <absl/container/btree_map.h>

#include <utility>

#include "model/etcd/store.h"
#include "model/raft/log.h"

namespace raftsim::checks {

// A set of writes, kept as runs so that its size does not grow with their number.
class WriteSet {
 public:
  void add(const etcd::WriteRun& run) {
    if (run.origin == open_.origin && run.first == open_.end()) [[likely]] {
      open_.count += run.count;
    } else {
      merge(std::exchange(open_, run));
    }
  }
  // What a member holds: its database, and the writes in its log that it has yet to apply.
  void add_holdings(const etcd::Store& store, const raft::Log& log);

  std::uint64_t count_missing_from(WriteSet& other);

 private:
  using Start = std::pair<etcd::Origin, raft::Index>;

  void merge(const etcd::WriteRun& run);

  etcd::WriteRun open_;                       // Still growing, so not yet in `ends_`.
  absl::btree_map<Start, raft::Index> ends_;  // Disjoint, and never adjacent.
};

}  // namespace raftsim::checks
