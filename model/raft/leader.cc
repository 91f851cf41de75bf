// How a leader keeps, reshapes and hands over its office.

#include "model/raft/node.h"

namespace raftsim::raft {

bool Node::step_as_leader(Leader& leader, const Message& message, Effects& out) {
  using enum MessageType;
  if (message.type == kPropose) return accept_proposal(leader, message.entries, out);
  if (message.type == kReadIndex) {
    start_read(leader, {.request = message.request, .reader = message.from}, out);
    return true;
  }

  Progress* progress = leader.progress.find(message.from);
  if (progress == nullptr) [[unlikely]] {
    return message.type == kTransferLeader || message.type == kAppend || message.type == kHeartbeat;
  }
  if (message.type == kHeartbeatResponse) {
    on_heartbeat_response(leader, *progress, message, out);
  } else if (message.type == kAppendResponse) {
    progress->recently_active = true;
    if (message.reject) {
      on_append_rejected(*progress, message, out);
    } else {
      on_append_accepted(leader, *progress, message.index, out);
    }
  } else if (message.type == kTransferLeader) {
    start_transfer(leader, *progress, out);
  }
  return true;
}

void Node::tick_as_leader(Leader& leader, Effects& out) {
  if (ticks_waited_ >= options_.election_ticks) {
    ticks_waited_ = 0;
    leader.transferee = {};
    if (options_.check_quorum) {
      if (!configuration_.has_quorum([&](MemberId voter) { return leader.progress.find(voter)->recently_active; })) {
        note(Notice::Kind::kLostQuorum, out);
        become_follower(state_.term, {}, out);
        return;
      }
      for (Progress& progress : leader.progress) progress.recently_active = progress.id == id_;
    }
  }
  if (leader.ticks_since_heartbeat >= options_.heartbeat_ticks) {
    leader.ticks_since_heartbeat = 0;
    const auto& reads = leader.reads_awaiting_quorum;
    send_heartbeats(leader, reads.empty() ? RequestId{} : reads.back().request, out);
  }
}

void Node::send_heartbeats(Leader& leader, RequestId read, Effects& out) const {
  for (Progress& progress : leader.progress) {
    if (progress.id == id_) continue;
    Message& heartbeat = send(MessageType::kHeartbeat, progress.id, out);
    // A heartbeat checks no log, so it may commit only what the follower is known to hold.
    progress.sent_commit = std::min(progress.match, state_.commit);
    heartbeat.commit = progress.sent_commit;
    heartbeat.request = read;
  }
}

inline void Node::on_heartbeat_response(Leader& leader, Progress& progress, const Message& response, Effects& out) {
  progress.recently_active = true;
  // One more append gets through, in case all those in flight were lost.
  progress.throttled = false;
  if (progress.match < log_.last_index() || progress.mode == Progress::Mode::kProbe) {
    replicate_to(progress, IfEmpty::kSend, out);
  }
  if (response.request) confirm_read(leader, response, out);
}

void Node::start_transfer(Leader& leader, Progress& transferee, Effects& out) {
  if (!transferee.is_voter() || leader.transferee == transferee.id) return;
  leader.transferee = {};
  if (transferee.id == id_) return;

  note(Notice::Kind::kStartedTransfer, out, {.to = transferee.id});
  leader.transferee = transferee.id;
  ticks_waited_ = 0;  // The transfer gets one full election timeout.
  if (transferee.match == log_.last_index()) {
    send(MessageType::kTimeoutNow, transferee.id, out);
  } else {
    replicate_to(transferee, IfEmpty::kSend, out);
  }
}

void Node::report_unreachable(MemberId peer) {
  auto* leader = std::get_if<Leader>(&role_);
  Progress* progress = leader != nullptr ? leader->progress.find(peer) : nullptr;
  if (progress != nullptr && progress->mode == Progress::Mode::kReplicate) progress->start_probing();
}

void Node::report_snapshot(MemberId peer, bool delivered) {
  auto* leader = std::get_if<Leader>(&role_);
  Progress* progress = leader != nullptr ? leader->progress.find(peer) : nullptr;
  if (progress == nullptr || progress->mode != Progress::Mode::kSnapshot) return;
  if (!delivered) progress->pending_snapshot = {};
  progress->start_probing();
  progress->throttled = true;  // Until the follower answers.
}

void Node::track_configuration(Leader& leader, Index next, bool presumed_active) const {
  leader.progress.erase_if([&](const Progress& progress) { return !configuration_.includes(progress.id); });
  leader.progress.reserve(configuration_.voters.size() + configuration_.learners.size());
  for (const MemberSet* set : {&configuration_.voters, &configuration_.outgoing, &configuration_.learners}) {
    for (const MemberId id : *set) {
      if (leader.progress.find(id) != nullptr) continue;
      leader.progress.insert({.id = id, .next = next, .recently_active = presumed_active});
    }
  }
  leader.members_past_commit = 0;
  for (Progress& progress : leader.progress) {
    progress.votes_incoming = contains(configuration_.voters, progress.id);
    progress.votes_outgoing = contains(configuration_.outgoing, progress.id);
    if (progress.match > state_.commit) ++leader.members_past_commit;
  }
}

void Node::adopt_configuration(Leader& leader, Effects& out) {
  // A newcomer has had no chance to answer, so it must not fail the next quorum check.
  track_configuration(leader, std::max(log_.last_index(), Index{1}), true);
  if (!configuration_.is_voter(id_)) {
    if (options_.step_down_on_removal) become_follower(state_.term, {}, out);
    return;
  }
  // A smaller quorum may commit more at once.
  replicate_to_all(leader, advance_commit(leader) ? IfEmpty::kSend : IfEmpty::kStayQuiet, out);
  if (!configuration_.is_voter(leader.transferee)) leader.transferee = {};
}

void Node::leave_joint_when_due(Effects& out) {
  auto* leader = std::get_if<Leader>(&role_);
  if (leader == nullptr || applied_ < leader->pending_change) return;
  accept_proposal(*leader, {EntryRun{.content = {.kind = EntryKind::kLeaveJoint}}}, out);
}

}  // namespace raftsim::raft
