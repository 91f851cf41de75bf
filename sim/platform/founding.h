#pragma once

#include <vector>

#include "model/etcd/bootstrap.h"
#include "sim/scenario/scenario.h"

namespace raftsim::platform {

// One founder as its deployment left it.
struct Founder {
  etcd::Founded founded;
  etcd::Flags flags;
};

// By slot. The ids are those that the platform's own way of building a cluster gives.
std::vector<Founder> found_cluster(const scenario::Scenario& scenario);

}  // namespace raftsim::platform
