#include "model/platform/kubeadm.h"

namespace raftsim::platform::kubeadm {
namespace {

Probes probes_for(Version kubernetes) {
  using enum HealthCheck;
  if (kubernetes < Version{1, 19, 0}) return {.liveness = Probe{kHealth, 15s, 10s, 15s, 8}};
  const auto startup = [](HealthCheck check) { return Probe{check, 10s, 10s, 15s, 24}; };
  const auto liveness = [](HealthCheck check) { return Probe{check, 10s, 10s, 15s, 8}; };
  if (kubernetes < Version{1, 25, 0}) return {startup(kHealth), liveness(kHealth)};
  if (kubernetes < Version{1, 31, 0}) return {startup(kHealth), liveness(kLocal)};
  return {startup(kReady), liveness(kLocal), Probe{kReady, 0s, 1s, 15s, 3}};
}

}  // namespace

Rules rules_for(Version kubernetes) {
  return {.probes = probes_for(kubernetes),
          .joins_as_learner = kubernetes >= Version{1, 29, 0},
          .etcd_calls = kubernetes < Version{1, 19, 0} ? Retries{11, 50ms, 200} : Retries{18, 100ms, 150}};
}

Version release_shipping(Version etcd) {
  if (etcd < Version{3, 4, 4}) return {1, 17, kLatestPatch};
  if (etcd < Version{3, 5, 0}) return {1, 21, kLatestPatch};
  if (etcd < Version{3, 5, 4}) return {1, 23, kLatestPatch};
  if (etcd < Version{3, 5, 10}) return {1, 26, kLatestPatch};
  if (etcd < Version{3, 5, 15}) return {1, 30, kLatestPatch};
  return {1, etcd < Version{3, 6, 0} ? 32 : 34, kLatestPatch};
}

}  // namespace raftsim::platform::kubeadm
