#pragma once

#include <cstdint>

namespace raftsim::platform {

// A number of pods, or a percentage of the replicas, which rounds up.
struct PodCount {
  int amount = 0;
  bool is_percentage = false;

  int of(int replicas) const { return is_percentage ? (amount * replicas + 99) / 100 : amount; }
};

// It counts Ready pods, which need not be Raft's voters.
struct DisruptionBudget {
  enum class Bound : std::uint8_t { kMinAvailable, kMaxUnavailable };

  Bound bound = Bound::kMinAvailable;
  PodCount pods;

  bool allows_eviction(int replicas, int ready_pods, bool pod_is_ready) const;
};

}  // namespace raftsim::platform
