#include "sim/platform/deployment.h"

#include "model/platform/kubeadm.h"
#include "sim/platform/founding.h"
#include "sim/platform/unit.h"

namespace raftsim::platform {

using scenario::Platform;

Deployment::Deployment(world::World& world, const SnapshotShelf& shelf) : world_(world) {
  if (world.scenario().cluster.platform == Platform::kBitnami) stateful_set_.emplace(world, shelf);
  for (const Slot slot : world.all_slots()) {
    supervisors_.push_back(make_supervisor(slot));
    boots_.push_back(std::make_unique<engine::Flow>(world.changes()));
  }
  std::vector<Founder> founders = found_cluster(world.scenario());
  for (const Slot slot : world.all_slots()) {
    // A member that is started without having been added has the founders' list, which lacks it.
    member(slot).edit_flags(founders[std::min<std::size_t>(slot.value, founders.size() - 1)].flags);
    if (slot.value >= founders.size()) continue;
    enrol(slot);
    member(slot).install(std::move(founders[slot.value].founded));
  }
}

std::unique_ptr<Supervisor> Deployment::make_supervisor(Slot slot) {
  const scenario::Cluster& cluster = world_.scenario().cluster;
  std::unique_ptr<Pod> pod;
  switch (cluster.platform) {
    case Platform::kProcess: return std::make_unique<Unit>(world_, slot, std::nullopt);
    case Platform::kSystemd:
      return std::make_unique<Unit>(world_, slot, std::max<Duration>(cluster.timings.unit_restart, 100ms));
    case Platform::kKubeadm:
      pod = std::make_unique<Pod>(world_, slot,
                                  PodSpec{.probes = kubeadm::rules_for(cluster.kubernetes).probes, .is_static = true},
                                  std::make_unique<Container>(world_.host(slot)));
      break;
    case Platform::kBitnami: pod = stateful_set().make_pod(slot);
  }
  pods_.push_back(pod.get());
  return pod;
}

bool Deployment::power_off(Slot slot) {
  const bool was_on = world_.host(slot).is_powered() || is_booting(slot);
  for (const Slot on_node : world_.scenario().cluster.on_node_of(slot)) {
    boots_[on_node.value]->cancel();
    world_.host(on_node).set_power(false);
    member(on_node).on_power_lost();
  }
  return was_on;
}

bool Deployment::power_on(Slot slot, Duration boot_time, bool is_new_node) {
  if (world_.host(slot).is_powered() || is_booting(slot)) return false;
  for (const Slot on_node : world_.scenario().cluster.on_node_of(slot)) {
    boots_[on_node.value]->after(boot_time, [this, on_node, is_new_node] {
      world_.host(on_node).set_power(true);
      world_.monitor().record({.kind = checks::Occurrence::Kind::kNodeUp, .member = on_node});
      member(on_node).on_booted(is_new_node);
    });
  }
  return true;
}

}  // namespace raftsim::platform
