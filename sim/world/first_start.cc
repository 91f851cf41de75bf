#include "sim/world/first_start.h"

#include "sim/world/world.h"

namespace raftsim::world {

FirstStartTalks::FirstStartTalks(World& world, Slot self, const etcd::Settings& settings, Done done)
    : world_(world),
      self_(self),
      settings_(settings),
      done_(std::move(done)),
      flow_(world.changes()),
      call_(world),
      peers_(etcd::peers_to_ask(self, settings, world.scenario().cluster.roster)) {
  flow_.after({}, [this] { ask_for_members(0); });
}

const Replica* FirstStartTalks::answering(Slot peer) const {
  const Replica* replica = world_.replica(peer);
  return replica != nullptr && !replica->is_paused() && world_.network().connects(self_, peer) ? replica : nullptr;
}

bool FirstStartTalks::refuses(Slot peer) const {
  return world_.host(peer).is_powered() && !world_.host(peer).is_listening() && world_.network().connects(self_, peer);
}

void FirstStartTalks::ask_for_members(std::size_t next) {
  if (next == peers_.size()) return decide(std::nullopt);
  const Slot peer = peers_[next];
  const Instant deadline = world_.now() + etcd::patience_with_each_peer(settings_.initial_cluster_state);
  flow_.when([this, peer] { return answering(peer) != nullptr || refuses(peer); }, deadline,
             [this, peer, next] {
               const Replica* replica = answering(peer);
               if (replica == nullptr) return ask_for_members(next + 1);
               const etcd::Server& server = replica->server();
               etcd::PeerAnswer answer{server.cluster(), server.history()};
               answer.members.assign(server.membership().members().begin(), server.membership().members().end());
               // One that has yet to apply its log still knows the list that it joined with.
               if (answer.members.empty()) {
                 answer.members.push_back({replica->id(), peer});
                 for (const Peer& known : replica->peers()) answer.members.push_back({known.id, known.slot});
               }
               flow_.after(2 * world_.network().round_trip(self_, peer), [this, answer] { decide(answer); });
             });
}

void FirstStartTalks::decide(const std::optional<etcd::PeerAnswer>& answer) {
  etcd::FirstStart outcome = etcd::decide_first_start(self_, settings_, world_.scenario().cluster.roster, answer);
  auto* founded = std::get_if<etcd::Founded>(&outcome);
  if (founded == nullptr || settings_.initial_cluster_state == etcd::ClusterState::kNew)
    return finish(std::move(outcome));
  joined_ = std::move(*founded);
  ask_for_version(0);
}

void FirstStartTalks::ask_for_version(std::size_t next) {
  if (next == peers_.size()) {
    if (const auto refusal = etcd::check_version(settings_.version, oldest_version_)) return finish(*refusal);
    return ask_about_downgrade(settings_.rules.join_asks_about_downgrade ? 0 : peers_.size());
  }
  const Slot peer = peers_[next];
  // Only the dial has a timeout. A peer that takes the connection may keep it waiting.
  const bool connects = world_.host(peer).is_powered() && world_.network().connects(self_, peer);
  const Instant deadline = connects ? kNever : world_.now() + 1s + settings_.election_timeout;
  const auto is_settled = [this, peer, connects] {
    return answering(peer) != nullptr || refuses(peer) || (connects && !world_.host(peer).is_powered());
  };
  flow_.when(is_settled, deadline, [this, peer, next] {
    if (const Replica* replica = answering(peer)) {
      oldest_version_ = std::min(oldest_version_.value_or(replica->settings().version), replica->settings().version);
    }
    ask_for_version(next + 1);
  });
}

// The answer needs a quorum, which a cluster growing from one to two has lost until this member runs.
void FirstStartTalks::ask_about_downgrade(std::size_t next) {
  if (next == peers_.size()) return finish(std::move(joined_));
  const Slot peer = peers_[next];
  const Replica* replica = answering(peer);
  if (replica == nullptr || !replica->settings().rules.join_asks_about_downgrade) return ask_about_downgrade(next + 1);
  const CallPlan plan{.endpoints = {peer},
                      .from = self_,
                      .port = Port::kPeer,
                      .start_time = {},
                      .timeout = replica->settings().request_timeout()};
  call_.start(plan, [this, next, id = replica->id()](const Reply& reply) {
    if (!reply.ok()) world_.journal().write(self_, etcd::Happening{etcd::Happening::Kind::kDowngradeQueryFailed, id});
    ask_about_downgrade(reply.ok() ? peers_.size() : next + 1);
  });
}

void FirstStartTalks::finish(etcd::FirstStart outcome) {
  // The callback destroys this object.
  const Done done = std::move(done_);
  done(std::move(outcome));
}

}  // namespace raftsim::world
