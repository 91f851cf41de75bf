#pragma once

#include <optional>

#include "sim/loader/reading.h"

namespace raftsim::loader {

// Reads `cluster.helm` into the cluster's chart values and flags. Returns `replicaCount`, if given.
std::optional<std::size_t> read_chart(const Reading& reading, const schema::Helm& helm);

}  // namespace raftsim::loader
