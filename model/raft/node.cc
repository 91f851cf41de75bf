#include "model/raft/node.h"

namespace raftsim::raft {
namespace {

bool is_response(MessageType type) {
  using enum MessageType;
  return type == kAppendResponse || type == kHeartbeatResponse || type == kVoteResponse || type == kPreVoteResponse ||
         type == kReadIndexResponse;
}

bool is_vote_request(MessageType type) { return type == MessageType::kVote || type == MessageType::kPreVote; }

bool only_leaders_send(MessageType type) {
  return type == MessageType::kAppend || type == MessageType::kHeartbeat || type == MessageType::kSnapshot;
}

}  // namespace

Node::Node(MemberId id, const Options& options, DurableState durable, Dice timeouts)
    : id_(id),
      options_(options),
      state_(durable.hard_state),
      applied_(durable.log.base().index),
      saved_through_(durable.log.last_index()),
      log_(std::move(durable.log)),
      snapshot_(std::move(durable.snapshot)),
      timeouts_(timeouts) {
  if (snapshot_) configuration_ = snapshot_->configuration;
  SIM_CHECK(applied_ <= state_.commit && state_.commit <= log_.last_index());
  enter_term(state_.term);
}

Role Node::role() const {
  if (const auto* candidate = std::get_if<Candidate>(&role_)) {
    return candidate->is_pre_vote ? Role::kPreCandidate : Role::kCandidate;
  }
  return is_leader() ? Role::kLeader : Role::kFollower;
}

[[gnu::flatten]] bool Node::step(const Message& message, Effects& out) {
  auto* leader = std::get_if<Leader>(&role_);
  const bool same_term = message.term == state_.term || message.term == Term{};
  // A leader looks the sender up anyway, so its usual messages are spared this search.
  if ((leader == nullptr || !same_term) && is_response(message.type) && message.from != id_ &&
      !configuration_.includes(message.from)) {
    return false;
  }
  if (!same_term) [[unlikely]] {
    if (!reconcile_terms(message, out)) return true;
    leader = std::get_if<Leader>(&role_);
  }
  if (is_vote_request(message.type)) [[unlikely]] {
    answer_vote_request(message, out);
    return true;
  }
  return leader != nullptr ? step_as_leader(*leader, message, out) : step_as_non_leader(message, out);
}

// Returns whether the message is still to be handled.
bool Node::reconcile_terms(const Message& message, Effects& out) {
  using enum MessageType;
  if (message.term < state_.term) {
    if ((message.type == kHeartbeat || message.type == kAppend) && (options_.check_quorum || options_.pre_vote)) {
      // Our vote requests cannot unseat that leader, so without this answer we could never rejoin.
      send(kAppendResponse, message.from, out);
    } else if (message.type == kPreVote) {
      // Silence could leave the only electable log stuck at a low term for ever.
      send(kPreVoteResponse, message.from, out).reject = true;
    }
    return false;
  }

  const bool in_lease = options_.check_quorum && leader_ && ticks_waited_ < options_.election_ticks;
  if (is_vote_request(message.type) && in_lease && !message.transfer) {
    note(Notice::Kind::kIgnoredVoteInLease, out, message);
    return false;
  }
  // A pre-vote and its grant speak of a term that nobody has entered yet.
  const bool term_is_hypothetical = message.type == kPreVote || (message.type == kPreVoteResponse && !message.reject);
  if (!term_is_hypothetical) {
    note(Notice::Kind::kSawHigherTerm, out, message);
    become_follower(message.term, only_leaders_send(message.type) ? message.from : MemberId{}, out);
  }
  return true;
}

void Node::enter_term(Term term) {
  if (term != state_.term) {
    state_.term = term;
    state_.vote = {};
  }
  ticks_waited_ = 0;
  const Roll roll = timeouts_.roll(timeouts_drawn_++);
  election_timeout_ = options_.election_ticks + static_cast<std::uint32_t>(roll.below(options_.election_ticks));
}

void Node::become_follower(Term term, MemberId leader, Effects& out) {
  enter_term(term);
  role_ = Follower{};
  note(Notice::Kind::kBecameFollower, out);
  set_leader(leader, out);
}

void Node::set_leader(MemberId leader, Effects& out) {
  if (leader == leader_) return;
  const MemberId previous = std::exchange(leader_, leader);
  note(Notice::Kind::kLeaderChanged, out, {.from = previous});
}

void Node::note(Notice::Kind kind, Effects& out, const Header& cause) const {
  const std::uint32_t lease_left = options_.election_ticks - std::min(ticks_waited_, options_.election_ticks);
  out.notices.push_back({kind, state_, log_.last(), leader_, lease_left, cause});
}

void Node::tick(Effects& out) {
  count_idle_ticks(1);
  if (auto* leader = std::get_if<Leader>(&role_)) {
    tick_as_leader(*leader, out);
  } else if (ticks_waited_ >= election_timeout_ && may_lead()) {
    ticks_waited_ = 0;
    campaign(out);
  }
}

std::uint32_t Node::ticks_until_due() const {
  const auto remaining = [](std::uint32_t limit, std::uint32_t spent) { return spent < limit ? limit - spent : 1; };
  if (const Leader* leader = leadership()) {
    return std::min(remaining(options_.heartbeat_ticks, leader->ticks_since_heartbeat),
                    remaining(options_.election_ticks, ticks_waited_));
  }
  return may_lead() ? remaining(election_timeout_, ticks_waited_) : 0;
}

void Node::skip_steady_ticks(std::uint64_t ticks) {
  if (auto* leader = std::get_if<Leader>(&role_)) {
    ticks_waited_ = static_cast<std::uint32_t>((ticks_waited_ + ticks) % options_.election_ticks);
    leader->ticks_since_heartbeat =
        static_cast<std::uint32_t>((leader->ticks_since_heartbeat + ticks) % options_.heartbeat_ticks);
  } else {
    ticks_waited_ = 0;
  }
}

bool Node::apply_change(const Change& change, Effects& out) {
  std::optional<Configuration> next = configuration_.after(change);
  if (!next) return false;
  configuration_ = std::move(*next);
  if (auto* leader = std::get_if<Leader>(&role_)) adopt_configuration(*leader, out);
  return true;
}

void Node::record_snapshot(Index index, std::shared_ptr<const SnapshotState> state) {
  SIM_CHECK(index <= applied_);
  snapshot_ =
      std::make_shared<const Snapshot>(Snapshot{{log_.term_at(index), index}, configuration_, std::move(state)});
}

}  // namespace raftsim::raft
