#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/etcd/identity.h"
#include "model/etcd/settings.h"

// A scenario's flags are typed, and none of the types is an address or a path. Those come from here alone.
namespace raftsim::twin {

// Relative to the enclosure's working folder.
std::string data_folder(Slot member);

std::vector<std::string> etcd_arguments(Slot member, const etcd::Flags& flags, const etcd::Roster& roster);
// The ones that say who the member is, which a restore takes too.
std::vector<std::string> identity_arguments(Slot member, const etcd::Flags& flags, const etcd::Roster& roster);

}  // namespace raftsim::twin
