#include "sim/scenario/scenario.h"

#include <array>

namespace raftsim::scenario {

std::string_view name_of(Platform platform) {
  constexpr std::array<std::string_view, 4> kNames = {"process", "systemd", "kubeadm", "bitnami"};
  return kNames.at(static_cast<std::size_t>(platform));
}

Slots Cluster::on_node_of(Slot slot) const {
  Slots together;
  for (std::size_t other = 0; other < hosts.size(); ++other) {
    if (hosts[other].node == hosts[slot.value].node) together.push_back(slot_at(other));
  }
  return together;
}

}  // namespace raftsim::scenario
