#pragma once

#include <vector>

#include "sim/world/network.h"
#include "tools/twin/packet_switch.h"

namespace raftsim::twin {

// A station for each member, and the faults between them. The calling thread moves into one more
// station, where the clients stand and which no fault reaches.
class Network {
 public:
  explicit Network(const scenario::Scenario& scenario);

  // Null while it is unplugged.
  const Station* station(Slot member) const { return stations_[member.value].get(); }
  // The founders start before this, so that none waits for another's answer.
  void bring_up();
  // Like a machine that has booted, the new station knows nothing of the old one's connections.
  void plug_in(Slot member);
  void unplug(Slot member);

  void add(world::LinkFault fault);
  void remove(world::FaultId id);
  void heal(Slot member);
  bool connects(Slot one, Slot other) const;
  bool awaits_retransmission(Slot one, Slot other) const {
    return switch_.awaits_retransmission(one, other) || switch_.awaits_retransmission(other, one);
  }

 private:
  scenario::LinkQuality quality_of(Slot from, Slot to) const;
  void apply_faults();

  std::vector<scenario::LinkQuality> healthy_;
  std::vector<world::LinkFault> faults_;
  std::vector<std::shared_ptr<const Station>> stations_;
  bool is_up_ = false;
  PacketSwitch switch_;
};

}  // namespace raftsim::twin
