#pragma once

#include <cstdint>

#include "model/base/version.h"
#include "model/platform/probe.h"

// What kubeadm writes into etcd's static pod, and how it joins a node.
namespace raftsim::platform::kubeadm {

inline constexpr std::uint64_t kSnapshotCount = 10'000;
inline constexpr Duration kJoinHealthWait = 40s;

struct Retries {
  int attempts = 0;
  Duration first_wait{};
  int growth_percent = 0;
};

struct Rules {
  Probes probes;
  bool joins_as_learner = false;
  Retries etcd_calls;
};

Rules rules_for(Version kubernetes);

// A Kubernetes release that shipped this etcd, for a scenario that names none.
Version release_shipping(Version etcd);

}  // namespace raftsim::platform::kubeadm
