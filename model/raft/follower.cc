// How a node that does not lead takes entries, heartbeats and snapshots.

#include "model/raft/node.h"

namespace raftsim::raft {

bool Node::step_as_non_leader(const Message& message, Effects& out) {
  using enum MessageType;
  auto* candidate = std::get_if<Candidate>(&role_);
  switch (message.type) {
    case kHeartbeat: accept_heartbeat(message, out); break;
    case kAppend: accept_entries(message, out); break;
    case kSnapshot: accept_snapshot(message, out); break;
    case kPropose: return forward_to_leader(message, out);
    case kReadIndex:
    case kTransferLeader: forward_to_leader(message, out); break;
    case kVoteResponse:
    case kPreVoteResponse:
      if (candidate != nullptr) count_vote(*candidate, message, out);
      break;
    case kTimeoutNow:
      if (candidate != nullptr) break;
      note(Notice::Kind::kToldToCampaign, out, message);
      start_election(Ballot::kTransfer, out);
      break;
    case kReadIndexResponse:
      if (candidate == nullptr) out.reads.push_back({message.request, message.index});
      break;
    default: break;
  }
  return true;
}

inline void Node::hear_from_leader(const Message& message, Effects& out) {
  ticks_waited_ = 0;
  if (leader_ == message.from) [[likely]] {
    return;
  }
  if (std::holds_alternative<Candidate>(role_)) {
    become_follower(message.term, message.from, out);
  } else {
    set_leader(message.from, out);
  }
}

void Node::accept_heartbeat(const Message& heartbeat, Effects& out) {
  hear_from_leader(heartbeat, out);
  if (heartbeat.commit > log_.last_index()) [[unlikely]] {
    note(Notice::Kind::kCommitOutOfRange, out, heartbeat);
    return;
  }
  state_.commit = std::max(state_.commit, heartbeat.commit);
  send(MessageType::kHeartbeatResponse, heartbeat.from, out).request = heartbeat.request;
}

void Node::accept_entries(const Message& append, Effects& out) {
  hear_from_leader(append, out);
  Message& answer = send(MessageType::kAppendResponse, append.from, out);
  if (append.index < state_.commit) {
    answer.index = state_.commit;
    return;
  }
  if (!log_.holds({append.log_term, append.index})) [[unlikely]] {
    // The hint lets the leader pass over whole terms instead of single entries.
    const EntryId hint = log_.newest_not_above({append.log_term, std::min(append.index, log_.last_index())});
    answer.reject = true;
    answer.index = append.index;
    answer.reject_hint = hint.index;
    answer.log_term = hint.term;
    note(Notice::Kind::kRejectedAppend, out, append);
    return;
  }
  answer.index = append.index;
  for (const EntryRun& run : append.entries) {
    if (run.first > log_.last_index()) [[likely]] {
      log_.append(run);
    } else {
      write_from_first_conflict(run);
    }
    answer.index = run.last();
  }
  state_.commit = std::max(state_.commit, std::min(append.commit, answer.index));
}

// A late or repeated append must not cut off entries that agree with it.
void Node::write_from_first_conflict(const EntryRun& run) {
  Index from = run.first;
  while (from <= std::min(run.last(), log_.last_index())) {
    const EntryRun held = log_.run_from(from, run.last());
    if (held.term != run.term) break;
    from = held.last() + 1;
  }
  if (from > run.last()) return;
  SIM_CHECK(from > state_.commit);
  log_.discard_after(from - 1);
  saved_through_ = std::min(saved_through_, from - 1);
  log_.append(run.between(from, run.last()));
}

void Node::accept_snapshot(const Message& message, Effects& out) {
  hear_from_leader(message, out);
  const Snapshot& offered = *message.snapshot;
  if (offered.last.index > state_.commit && offered.configuration.includes(id_)) {
    state_.commit = offered.last.index;
    if (!log_.holds(offered.last)) {
      log_ = Log{offered.last};
      saved_through_ = offered.last.index;
      configuration_ = offered.configuration;
      snapshot_ = message.snapshot;
      note(Notice::Kind::kRestoredSnapshot, out);
    }
  }
  send(MessageType::kAppendResponse, message.from, out).index = state_.commit;
}

bool Node::forward_to_leader(const Message& message, Effects& out) const {
  if (!leader_) return false;
  Message& forwarded = send(message.type, leader_, out);
  if (message.from) forwarded.from = message.from;
  if (message.type != MessageType::kTransferLeader) forwarded.term = {};
  forwarded.request = message.request;
  forwarded.entries = message.entries;
  return true;
}

}  // namespace raftsim::raft
