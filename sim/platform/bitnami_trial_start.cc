// The start-up script from chart 11 on, which keeps no marker files and asks the cluster instead.

#include "sim/platform/bitnami_container.h"

namespace raftsim::platform {

using bitnami::Startup;
using world::Reply;

// `endpoint status --cluster` fails if any listed member does not answer, this one included. A wiped pod
// that is still listed therefore takes the cluster for a new one.
void BitnamiContainer::ask_whether_cluster_exists() {
  const world::CallPlan status = etcdctl({world::Request::Kind::kSerializableRead}, checks::Actor::kStartupScript);
  script_call_.start(status, [this](const Reply& reply) {
    const world::Replica* asked = reply.ok() ? world_.replica(reply.served_by) : nullptr;
    const auto answers = [this](const etcd::Member& member) {
      const world::Replica* replica = world_.replica(member.slot);
      return !member.has_started ||
             (replica != nullptr && replica->is_serving() && world_.network().connects(slot_, member.slot));
    };
    if (asked != nullptr && std::ranges::all_of(asked->server().membership().members(), answers)) {
      choose(Startup::kJoin);
      return remove_stale_member();
    }
    choose(Startup::kBootstrap);
    launch_.flags.initial_cluster_state = etcd::ClusterState::kNew;
    bootstrap();
  });
}

// Runs etcd until it connects to a peer, or shows that the cluster will not have it.
void BitnamiContainer::try_old_data() {
  launch_.flags.initial_cluster_state = etcd::ClusterState::kExisting;
  launch_temporary_etcd();
  const auto is_connected = [this] {
    return process().replica() != nullptr && !process().replica()->peers().active().empty();
  };
  const auto is_mismatched = [this] {
    return process().replica() != nullptr &&
           std::ranges::any_of(process().replica()->peers(), [](const world::Peer& peer) {
             return peer.last_dial == world::DialResult::kOtherCluster;
           });
  };
  script_.when([=, this] { return is_connected() || is_mismatched() || !process().is_alive(); },
               [=, this] {
                 const bool keeps_data = is_connected();
                 choose(keeps_data ? Startup::kKeepAfterTrial : Startup::kWipeAfterTrial);
                 stop_temporary_etcd(keeps_data ? &BitnamiContainer::run_etcd : &BitnamiContainer::wipe_and_rejoin);
               });
}

void BitnamiContainer::wipe_and_rejoin() {
  wipe_data();
  remove_stale_member();
}

void BitnamiContainer::remove_stale_member() {
  const world::Request remove{world::Request::Kind::kChange, {etcd::Operation::kRemove, {}, slot_}};
  script_call_.start(etcdctl(remove, checks::Actor::kStartupScript), [this](const Reply& reply) {
    if (reply.ok() || reply.error == etcd::Error::kMemberNotFound)
      return test_gate(&BitnamiContainer::join_when_healthy);
    fail("member remove: " + std::string(text_of(reply.error)));
  });
}

}  // namespace raftsim::platform
