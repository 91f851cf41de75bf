#include "model/platform/disruption_budget.h"

namespace raftsim::platform {

bool DisruptionBudget::allows_eviction(int replicas, int ready_pods, bool pod_is_ready) const {
  const int required = bound == Bound::kMinAvailable ? pods.of(replicas) : replicas - pods.of(replicas);
  return ready_pods - (pod_is_ready ? 1 : 0) >= required;
}

}  // namespace raftsim::platform
