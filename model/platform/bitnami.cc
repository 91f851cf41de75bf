#include "model/platform/bitnami.h"

#include <fmt/core.h>

namespace raftsim::platform::bitnami {

std::string pod_name(std::string_view stateful_set, std::size_t ordinal) {
  return fmt::format("{}-{}", stateful_set, ordinal);
}

std::string peer_url(std::string_view pod, std::string_view stateful_set, std::string_view kubernetes_namespace) {
  return fmt::format("http://{}.{}-headless.{}.svc.cluster.local:2380", pod, stateful_set, kubernetes_namespace);
}

Values defaults_of(Version chart) {
  Values values;
  if (chart < Version{8, 3, 0}) values.scripts = Scripts::kBackgroundId;
  if (chart >= Version{8, 8, 0}) values.scripts = Scripts::kFixedReadd;
  if (chart >= Version{10, 1, 0}) values.probes.liveness->check = HealthCheck::kLocalOnClientPort;
  if (chart >= Version{11, 0, 0}) {
    values.scripts = Scripts::kTrialStart;
    values.remove_member_on_container_termination = false;
    values.pre_upgrade_job = true;
  }
  return values;
}

Startup startup_on_empty_data(etcd::ClusterState state, bool is_in_initial_cluster) {
  return state == etcd::ClusterState::kNew && is_in_initial_cluster ? Startup::kBootstrap : Startup::kJoin;
}

Startup startup_on_old_data(const Markers& markers, bool has_database, bool gate_passed) {
  if (!gate_passed) return Startup::kRunUnchecked;
  if (markers.removal_logged || (!has_database && !markers.member_id)) return Startup::kWipeAndAddAgain;
  return markers.member_id ? Startup::kUpdateAndRun : Startup::kRunAsExisting;
}

}  // namespace raftsim::platform::bitnami
