#include "sim/election/lab.h"

#include "sim/platform/founding.h"

namespace raftsim::election {

Lab::Lab(const Setup& setup, const scenario::Scenario& scenario, std::uint64_t seed)
    : world_(scenario, {.seed = seed, .keeps_timeline = false}),
      members_up_(setup.members - setup.down),
      launch_{setup.version, scenario.cluster.hosts.front().flags} {
  std::vector<platform::Founder> founders = platform::found_cluster(scenario);
  for (std::size_t slot = 0; slot < members_up_; ++slot)
    world_.host(slot_at(slot)).launch_founded(launch_, std::move(founders[slot].founded));
}

world::LinkFault Lab::fault_on_links_of(Slot member, world::FaultId id) const {
  world::LinkFault fault{id};
  for (const Slot other : world_.all_slots()) {
    if (other == member) continue;
    fault.links.emplace_back(member, other);
    fault.links.emplace_back(other, member);
  }
  return fault;
}

}  // namespace raftsim::election
