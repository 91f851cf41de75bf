#pragma once

#include <set>
#include <vector>

#include "model/raft/node.h"

namespace raftsim::testing {

// A founding member of a group whose ids are 1 to `size`.
raft::Node founding_node(MemberId id, std::size_t size, const raft::Options& options, Dice timeouts);

// Bare Raft nodes with instant disks and an instant network. Every call runs until all is quiet.
class RaftGroup {
 public:
  explicit RaftGroup(std::size_t size, const raft::Options& options = {});

  raft::Node& operator[](std::uint64_t id) { return nodes_.at(id - 1); }
  const std::vector<raft::FinishedRead>& reads() const { return effects_.reads; }

  void cut_off(std::uint64_t id) { cut_off_.insert(id); }
  void reconnect(std::uint64_t id) { cut_off_.erase(id); }
  void restart(std::uint64_t id);

  void elect(std::uint64_t id);
  void tick(std::uint64_t id, int ticks);
  void tick_all(int ticks);
  void send(std::uint64_t id, const raft::Header& header, const raft::EntryRuns& entries = {});
  void propose(std::uint64_t id, std::uint64_t count);
  void change(std::uint64_t id, const raft::Change& change);

 private:
  void settle();
  void apply(raft::Node& node);

  std::vector<raft::Node> nodes_;
  std::set<std::uint64_t> cut_off_;
  std::vector<raft::Change> changes_;
  raft::Effects effects_;
};

}  // namespace raftsim::testing
