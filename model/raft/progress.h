#pragma once

#include <algorithm>

#include "model/base/fifo.h"
#include "model/raft/entry.h"

namespace raftsim::raft {

// A leader's view of one member's log, and the flow control toward it.
struct Progress {
  enum class Mode : std::uint8_t {
    kProbe,      // Looking for the point where the logs agree, one append at a time.
    kReplicate,  // Streaming ahead of the acknowledgements.
    kSnapshot,   // Waiting for a snapshot to arrive.
  };

  MemberId id;
  Index match;
  Index next;  // Invariant: match < next.
  Index sent_commit;
  Index pending_snapshot;
  Mode mode = Mode::kProbe;
  bool throttled = false;
  bool recently_active = false;
  bool votes_incoming = false;
  bool votes_outgoing = false;
  Fifo<Index> in_flight;  // The last index of each unacknowledged append.

  bool is_paused() const { return throttled || mode == Mode::kSnapshot; }
  bool is_voter() const { return votes_incoming || votes_outgoing; }
  bool would_learn_from(Index commit) const { return commit > sent_commit && sent_commit < next - 1; }

  void start_probing() {
    const Index resume_at = std::max(match, pending_snapshot) + 1;
    enter(Mode::kProbe);
    rewind_to(resume_at);
  }

  void start_replicating() {
    enter(Mode::kReplicate);
    next = match + 1;
  }

  void await_snapshot(Index index) {
    enter(Mode::kSnapshot);
    pending_snapshot = index;
    next = index + 1;
    sent_commit = index;
  }

  void record_append(std::uint64_t entries, std::size_t window) {
    if (mode == Mode::kProbe) {
      throttled = throttled || entries > 0;
      return;
    }
    if (entries > 0) {
      next = next + entries;
      in_flight.push_back(next - 1);
    }
    throttled = in_flight.size() >= window;
  }

  // False for an acknowledgement that tells nothing new.
  bool record_acknowledgement(Index index) {
    if (index <= match) return false;
    match = index;
    next = std::max(next, index + 1);
    throttled = false;
    while (!in_flight.empty() && in_flight.front() <= index) in_flight.pop_front();
    return true;
  }

  // False for the rejection of an append that has since been superseded.
  bool record_rejection(Index rejected, Index hint) {
    if (mode == Mode::kReplicate) {
      if (rejected <= match) return false;
      start_probing();
      return true;
    }
    if (rejected != next - 1) return false;
    rewind_to(std::max(std::min(rejected, hint + 1), match + 1));
    throttled = false;
    return true;
  }

 private:
  void enter(Mode new_mode) {
    mode = new_mode;
    throttled = false;
    pending_snapshot = {};
    in_flight.clear();
  }

  void rewind_to(Index index) {
    next = index;
    sent_commit = std::min(sent_commit, next - 1);
  }
};

}  // namespace raftsim::raft
