#include "sim/world/call.h"

#include "sim/world/world.h"

namespace raftsim::world {

using Kind = Request::Kind;

Call::Call(World& world) : world_(world), flow_(world.changes()) {}

void Call::start(CallPlan plan, Done done) {
  cancel();
  plan_ = std::move(plan);
  done_ = std::move(done);
  // Give or take a quarter, so that commands that are given together race.
  const std::uint64_t subject =
      combine(plan_.request.command.slot.value, plan_.endpoints.empty() ? 0 : plan_.endpoints[0].value);
  const Duration start_time = world_.dice()
                                  .about(Purpose::kCommandStart, subject)
                                  .roll(world_.now())
                                  .between(plan_.start_time * 3 / 4, plan_.start_time * 5 / 4);
  deadline_ = world_.now() + start_time + plan_.timeout;
  flow_.after(start_time + world_.client_delay(), [this] { connect(); });
}

void Call::cancel() {
  withdraw();
  flow_.cancel();
}

void Call::withdraw() {
  if (!waiting_on_) return;
  if (Replica* endpoint = world_.replica(*waiting_on_)) endpoint->api().abandon(*this);
  waiting_on_.reset();
}

// Zero for a member that would not answer.
int Call::merit_of(Slot slot) const {
  const Replica* replica = world_.replica(slot);
  if (replica == nullptr || replica->is_paused() || (plan_.port == Port::kClient && !replica->is_serving())) return 0;
  if (plan_.from && !world_.network().connects(*plan_.from, slot)) return 0;
  const Request& request = plan_.request;
  if (request.kind == Kind::kMoveLeader && plan_.endpoints.empty()) return world_.status().leader() == replica ? 1 : 0;
  const bool is_being_removed = request.command.operation == etcd::Operation::kRemove && request.command.slot == slot;
  const bool can_do_it =
      request.kind == Kind::kMoveLeader ? replica->raft().is_leader() : !replica->server().is_learner();
  return 1 + (can_do_it ? 4 : 0) + (replica->raft().leader() ? 2 : 0) + (is_being_removed ? 0 : 1);
}

Replica* Call::best_endpoint() const {
  Replica* best = nullptr;
  int best_merit = 0;
  for (const Slot slot : plan_.endpoints.empty() ? world_.all_slots() : plan_.endpoints) {
    if (const int merit = merit_of(slot); merit > best_merit) {
      best = world_.replica(slot);
      best_merit = merit;
    }
  }
  return best;
}

void Call::connect() {
  reply_ = {etcd::Error::kDeadlineExceeded};
  if (world_.now() >= deadline_) return finish();
  if (Replica* endpoint = best_endpoint()) return send(*endpoint);
  // gRPC keeps dialling. A plain HTTP request to a closed port fails at once.
  if (plan_.port == Port::kPeer) {
    const auto is_closed = [&](Slot slot) {
      return world_.host(slot).is_powered() && !world_.host(slot).is_listening();
    };
    if (std::ranges::all_of(plan_.endpoints, is_closed)) return finish();
  }
  flow_.when([this] { return best_endpoint() != nullptr; }, deadline_, [this] { connect(); });
}

void Call::send(Replica& endpoint) {
  Replica* server = &endpoint;
  const etcd::MemberCommand& command = plan_.request.command;
  if (command.operation == etcd::Operation::kPromote && !endpoint.raft().is_leader() &&
      !endpoint.server().is_learner()) {
    const Peer* leader = endpoint.peers().find(endpoint.raft().leader());
    server = leader != nullptr && leader->route == Route::kOpen ? world_.replica(leader->slot) : nullptr;
  }
  flow_.at(deadline_, [this] { finish(); });
  if (server == nullptr) return;
  if (plan_.request.kind == Kind::kChange) world_.monitor().on_change_requested(command.slot, plan_.actor);
  waiting_on_ = server->slot();
  server->api().submit(plan_.request, *this);
}

void Call::take_reply(Reply reply) {
  waiting_on_.reset();
  reply_ = std::move(reply);
  // etcd's client repeats a read when the server is unavailable, and never a write.
  const bool is_transient = reply_.error == etcd::Error::kLeaderChanged ||
                            reply_.error == etcd::Error::kConnectionLost ||
                            reply_.error == etcd::Error::kServerStopped || reply_.error == etcd::Error::kTimedOut;
  if (is_transient && plan_.request.kind == Kind::kLinearizableRead) {
    flow_.after(2 * world_.client_delay(), [this] { connect(); });
  } else {
    flow_.after(world_.client_delay(), [this] { finish(); });
  }
}

void Call::finish() {
  withdraw();
  // The callback may start the next call, or destroy this one.
  const Done done = std::move(done_);
  const Reply reply = std::move(reply_);
  done(reply);
}

}  // namespace raftsim::world
