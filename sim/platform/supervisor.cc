#include "sim/platform/supervisor.h"

namespace raftsim::platform {

Supervisor::Supervisor(world::World& world, Slot slot)
    : world_(world),
      slot_(slot),
      version_(world.scenario().cluster.hosts[slot.value].version),
      flags_(world.scenario().cluster.hosts[slot.value].flags) {}

void Supervisor::use_initial_cluster(std::vector<Slot> members, MemberId /*id*/) {
  edit_flags({.initial_cluster_state = etcd::ClusterState::kExisting, .initial_cluster = std::move(members)});
}

bool Supervisor::is_ready() const {
  const world::Replica* replica = process().replica();
  return replica != nullptr && replica->is_serving();
}

}  // namespace raftsim::platform
