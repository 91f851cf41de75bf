#pragma once

#include <memory>
#include <vector>

#include "sim/platform/stateful_set.h"

namespace raftsim::platform {

// The members' supervisors and the nodes under them. This is where a platform is put together.
class Deployment {
 public:
  Deployment(world::World& world, const SnapshotShelf& shelf);

  Supervisor& member(Slot slot) const { return *supervisors_[slot.value]; }
  // Null on a platform without pods.
  Pod* pod(Slot slot) const { return pods_.empty() ? nullptr : pods_[slot.value]; }

  // The founders, and any name that has since been added or started.
  bool is_enrolled(Slot slot) const { return is_enrolled_[slot.value]; }
  void enrol(Slot slot, bool is_enrolled = true) { is_enrolled_.set(slot.value, is_enrolled); }

  // These act on the whole node, and return false if there was nothing to do.
  bool power_off(Slot slot);
  bool power_on(Slot slot, Duration boot_time, bool is_new_node);
  bool is_booting(Slot slot) const { return boots_[slot.value]->is_waiting(); }

  // Only on the chart.
  StatefulSet& stateful_set() { return stateful_set_.value(); }

 private:
  std::unique_ptr<Supervisor> make_supervisor(Slot slot);

  world::World& world_;
  std::optional<StatefulSet> stateful_set_;
  std::vector<std::unique_ptr<Supervisor>> supervisors_;
  std::vector<Pod*> pods_;
  std::vector<std::unique_ptr<engine::Flow>> boots_;
  std::bitset<kMaxSlots> is_enrolled_;
};

}  // namespace raftsim::platform
