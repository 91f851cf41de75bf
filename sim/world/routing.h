#pragma once

#include <vector>

#include "sim/scenario/scenario.h"

namespace raftsim::world {

// The quality of every directed link, at [from * slots + to]. Zones without a link of their own are
// joined by the fastest route over the declared ones.
std::vector<scenario::LinkQuality> route_links(const scenario::Network& network, const scenario::Cluster& cluster);

}  // namespace raftsim::world
