#pragma once

#include <vector>

#include "sim/scenario/scenario.h"

namespace raftsim::twin {

// Those of the events and then those of the policy, each followed by the steps inside it.
std::vector<const scenario::Step*> all_steps(const scenario::Scenario& scenario);

// Throws input::InputError, naming the first thing that real processes of this version cannot be put through.
void check_supported(const scenario::Scenario& scenario, Version version);

}  // namespace raftsim::twin
