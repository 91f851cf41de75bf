#pragma once

#include "sim/election/setup.h"
#include "sim/world/world.h"

namespace raftsim::election {

// Bare processes on the full model, driven directly rather than by a scenario's events.
class Lab {
 public:
  // The members that the setup has down are never started.
  Lab(const Setup& setup, const scenario::Scenario& scenario, std::uint64_t seed);

  world::World& world() { return world_; }
  std::size_t members_up() const { return members_up_; }
  void relaunch(Slot slot) { world_.host(slot).launch(launch_); }
  world::LinkFault fault_on_links_of(Slot member, world::FaultId id) const;

 private:
  world::World world_;
  std::size_t members_up_;
  world::Launch launch_;
};

}  // namespace raftsim::election
