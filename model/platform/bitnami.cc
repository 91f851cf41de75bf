#include "model/platform/bitnami.h"

#include <fmt/core.h>

namespace raftsim::platform::bitnami {

std::string pod_name(std::string_view stateful_set, std::size_t ordinal) {
  return fmt::format("{}-{}", stateful_set, ordinal);
}

std::string peer_url(std::string_view pod, std::string_view stateful_set, std::string_view kubernetes_namespace) {
  return fmt::format("http://{}.{}-headless.{}.svc.cluster.local:2380", pod, stateful_set, kubernetes_namespace);
}

Startup startup_on_empty_data(etcd::ClusterState state) {
  return state == etcd::ClusterState::kNew ? Startup::kBootstrap : Startup::kJoin;
}

Startup startup_on_old_data(const Markers& markers, bool has_database, bool gate_passed) {
  if (!gate_passed) return Startup::kRunUnchecked;
  if (markers.removal_logged || (!has_database && !markers.member_id)) return Startup::kWipeAndAddAgain;
  return markers.member_id ? Startup::kUpdateAndRun : Startup::kRunAsExisting;
}

}  // namespace raftsim::platform::bitnami
