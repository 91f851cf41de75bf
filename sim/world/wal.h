#pragma once

#include <algorithm>

#include "model/base/fifo.h"
#include "model/etcd/server.h"

namespace raftsim::world {

// Which of a member's state is on disk, which is on its way there, and the messages that wait for it.
// Syncs overlap: each takes the disk's time from its own start.
class Wal {
 public:
  explicit Wal(const raft::Node& node)
      : synced_{node.hard_state(), node.log().last_index()}, written_(node.hard_state()) {}

  const etcd::SyncedState& synced() const { return synced_; }
  bool is_busy() const { return !syncs_.empty(); }

  // A new commit index alone is not worth a sync, so a crash can lose it.
  bool needs_sync(const raft::Node& node) const {
    return node.has_unsaved() || node.term() != written_.term || node.hard_state().vote != written_.vote;
  }

  // Returns when it will end, which is never before an earlier sync.
  Instant start_sync(raft::Node& node, Instant earliest_end) {
    const etcd::SyncedState state = write(node);
    const Instant end = syncs_.empty() ? earliest_end : std::max(earliest_end, syncs_.back().end);
    syncs_.push_back({end, state});
    return end;
  }
  void sync_at_once(raft::Node& node) { synced_ = write(node); }

  void hold(raft::Message& message) {
    held_.push_back(&message);
    ++syncs_.back().messages;
  }

  template <typename Release>
  void finish_syncs(Instant now, Release release) {
    for (; !syncs_.empty() && syncs_.front().end <= now; syncs_.pop_front()) {
      synced_ = syncs_.front().state;
      for (std::size_t left = syncs_.front().messages; left > 0; --left, held_.pop_front()) release(*held_.front());
    }
  }

  template <typename Discard>
  void discard_held(Discard discard) {
    for (; !held_.empty(); held_.pop_front()) discard(*held_.front());
  }

 private:
  struct Sync {
    Instant end;
    etcd::SyncedState state;
    std::size_t messages = 0;
  };

  etcd::SyncedState write(raft::Node& node) {
    const raft::Index intact = node.take_unsaved() - 1;
    if (intact < (syncs_.empty() ? synced_ : syncs_.back().state).last_index) [[unlikely]] {
      synced_.last_index = std::min(synced_.last_index, intact);
      for (std::size_t sync = 0; sync < syncs_.size(); ++sync) {
        syncs_[sync].state.last_index = std::min(syncs_[sync].state.last_index, intact);
      }
    }
    written_ = node.hard_state();
    return {written_, node.log().last_index()};
  }

  etcd::SyncedState synced_;
  raft::HardState written_;
  Fifo<Sync> syncs_;
  Fifo<raft::Message*> held_;
};

}  // namespace raftsim::world
