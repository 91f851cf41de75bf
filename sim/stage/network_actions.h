#pragma once

#include "sim/runbook/stage.h"
#include "sim/world/network.h"

namespace raftsim::stage {

// The links that a partition, an isolation, a cut or a degrading strikes.
world::LinkFault fault_for(const runbook::Order& order, const scenario::Slots& everyone);

}  // namespace raftsim::stage
