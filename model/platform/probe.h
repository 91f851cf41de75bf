#pragma once

#include <cstdint>
#include <optional>

#include "model/base/time.h"

namespace raftsim::platform {

enum class HealthCheck : std::uint8_t {
  kEndpointHealth,     // `etcdctl endpoint health`, on the client port. Needs quorum.
  kHealth,             // /health on the metrics port. Needs quorum.
  kReady,              // /readyz. Needs quorum, and fails on a learner.
  kLocal,              // /livez or /health?serializable=true. Passes without quorum.
  kLocalOnClientPort,  // The same, but silent until the member has published itself.
};

struct Probe {
  HealthCheck check = HealthCheck::kEndpointHealth;
  Duration initial_delay{};
  Duration period = 10s;
  Duration timeout = 1s;
  int failure_threshold = 3;
};

struct Probes {
  std::optional<Probe> startup;
  std::optional<Probe> liveness;
  std::optional<Probe> readiness;
};

}  // namespace raftsim::platform
