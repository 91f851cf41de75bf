#pragma once

#include <memory>
#include <vector>

#include "sim/platform/pod.h"

namespace raftsim::platform {

// The members' supervisors and the nodes under them. This is where a platform is put together.
class Deployment {
 public:
  explicit Deployment(world::World& world);

  Supervisor& member(Slot slot) const { return *supervisors_[slot.value]; }
  // Null on a platform without pods.
  Pod* pod(Slot slot) const { return pods_.empty() ? nullptr : pods_[slot.value]; }

  // The founders, and any name that has since been added or started.
  bool is_enrolled(Slot slot) const { return is_enrolled_[slot.value]; }
  void enrol(Slot slot) { is_enrolled_.set(slot.value); }

  // These act on the whole node, and return false if there was nothing to do.
  bool power_off(Slot slot);
  bool power_on(Slot slot, Duration boot_time, bool is_new_node);
  bool is_booting(Slot slot) const { return boots_[slot.value]->is_waiting(); }

  bool budget_allows_evicting(Slot slot) const;

 private:
  std::unique_ptr<Supervisor> make_supervisor(Slot slot);

  world::World& world_;
  std::vector<std::unique_ptr<Supervisor>> supervisors_;
  std::vector<Pod*> pods_;
  std::vector<std::unique_ptr<engine::Flow>> boots_;
  std::bitset<kMaxSlots> is_enrolled_;
};

}  // namespace raftsim::platform
