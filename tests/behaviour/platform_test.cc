#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "tests/support/simulate.h"

namespace raftsim::testing {
namespace {

std::string chart(std::string_view values, std::string_view rest, std::string_view timings = "{}") {
  return fmt::format("cluster: {{platform: bitnami, helm: {{values: {{{}}}}}, timings: {}}}\n{}", values, timings,
                     rest);
}

constexpr std::string_view kNoHook = "removeMemberOnContainerTermination: false";

TEST_CASE("the chart's hook and script leave a deleted pod out, behind a voter that never starts") {
  expect_passes(chart("", R"(
events:
  - {at: 1m, delete_pod: etcd-2}
  - {after: 10s, assert: voters == 3 and member_removals == 1 and fault_tolerance == 0}
  - {after: 160s, assert: restarts(etcd-2) == 0}
  - {after: 1h, assert: restarts(etcd-2) > 12 and restarts(etcd-2) < 20 and exit_code(etcd-2) == 0}
expect: [writable, not ready(etcd-2), fault_tolerance == 0]
)"));
}

TEST_CASE("a removal that the hook has no time to log leaves two voters and a script that fails") {
  expect_passes(chart("", R"(
events: [{at: 1m, delete_pod: etcd-2}, {wait: 10m}]
expect: [voters == 2, exit_code(etcd-2) == 1, restarts(etcd-2) > 3]
)",
                      "{hook_logging: 100ms}"));
}

TEST_CASE("state existing lets the script add the member again") {
  expect_passes(chart("initialClusterState: existing", R"(
events: [{at: 1m, delete_pod: etcd-2}, {wait: 2m}]
expect: [member_removals == 1, ready(all), fault_tolerance == 1]
)"));
}

TEST_CASE("only the second generation of scripts loses a member that the hook removed") {
  const auto [version, outcome] =
      GENERATE(table<const char*, const char*>({{"7.0.0", "member_removals == 1, fault_tolerance == 1"},
                                                {"8.5.7", "member_removals == 1, fault_tolerance == 0"},
                                                {"9.0.0", "member_removals == 1, fault_tolerance == 1"},
                                                {"12.0.20", "member_removals == 0, fault_tolerance == 1"}}));
  expect_passes(fmt::format(R"(
cluster: {{platform: bitnami, helm: {{chart: {}}}}}
events: [{{at: 1m, delete_pod: etcd-2}}, {{wait: 10m}}]
expect: [{}]
)",
                            version, outcome));
}

TEST_CASE("an upgrade that turns the hook off rolls pods that still carry it") {
  expect_passes(chart("", R"(
events:
  - {at: 1m, helm_upgrade: all, values: {removeMemberOnContainerTermination: false}, etcd: 3.5.30}
  - {assert: member_removals == 3 and ready(all) and fault_tolerance == 1}
  - {rollout: all}
expect: [member_removals == 3, 'logged(etcd-0, "3.5.30")']
)"));
}

TEST_CASE("the set grows and shrinks, and only the hook or the job takes members out") {
  const auto [helm, voters_left] =
      GENERATE(table<const char*, int>({{"chart: 9.0.0", 3},
                                        {"chart: 9.0.0, values: {removeMemberOnContainerTermination: false}", 4},
                                        {"chart: 12.0.20", 3}}));
  expect_passes(fmt::format(R"(
cluster: {{platform: bitnami, helm: {{{}}}}}
events:
  - {{at: 1m, helm_upgrade: all, values: {{replicaCount: 4}}}}
  - {{after: 1m, assert: voters == 4 and ready(all) and count(all) == 4}}
  - {{helm_upgrade: etcd-3, values: {{replicaCount: 3}}}}
expect: [voters == {}, count(all) == 3, writable]
)",
                            helm, voters_left));
}

TEST_CASE("a pod that kubectl scales into being adds itself") {
  expect_passes(chart("", "events: [{at: 1m, scale: 4}, {wait: 2m}]\nexpect: [voters == 4, ready(etcd-3)]"));
}

TEST_CASE("chart 12 replaces a member that was removed behind its back") {
  expect_passes(R"(
cluster: {platform: bitnami, helm: {chart: 12.0.20}}
events: [{at: 1m, member_remove: etcd-1}, {wait: 2m}]
expect: [fault_tolerance == 1, ready(all)]
)");
}

TEST_CASE("disaster recovery goes back to the last backup when every pod restarts") {
  expect_passes(chart(fmt::format("{}, disasterRecovery.enabled: true", kNoHook), R"(
events: [{at: 40m, delete_pod: all}, {wait: 5m}]
expect: [ready(all), writes_lost > 5900, writes_lost < 6100, revision_rollback]
)"));
}

TEST_CASE("without the hook a rollout keeps every id, and never loses a write or the quorum") {
  expect_passes(chart(kNoHook, R"(
events: [{at: 1m, rollout: all}]
expect: [member_removals == 0, ready(all), downtime == 0, leader_changes >= 1]
)"));
}

TEST_CASE("a second stop with the hook on is refused its removal, and costs the quorum for a while") {
  expect_passes(chart("", R"(
events:
  - {at: 1m, delete_pod: etcd-2}
  - {after: 10m, delete_pod: etcd-1}
  - {wait: 1m}
expect: [member_removals == 1, longest_outage > 5s, writable]
)"));
}

TEST_CASE("the budget holds a drain back until the last pod is ready, or until a recycle's limit") {
  expect_passes(chart(kNoHook, R"(
duration: 3h
events:
  - {at: 1m, drain: etcd-0}
  - {recycle: etcd-1}
  - {at: 60m, assert: running(etcd-1) and downtime == 0}
  - {at: 62m, assert: not writable}
  - {at: 70m, uncordon: etcd-0}
expect: [fault_tolerance == 1]
)"));
  expect_passes(chart(fmt::format("{}, pdb.create: false", kNoHook), R"(
events: [{at: 1m, drain: [etcd-0, etcd-1]}, {after: 5s, assert: not writable}]
)"));
}

TEST_CASE("a pod without a kept volume comes back empty, and is refused") {
  expect_passes(chart(fmt::format("{}, persistence: {{enabled: false}}", kNoHook), R"(
events: [{at: 1m, delete_pod: etcd-1}, {wait: 1m}]
expect: ['logged(etcd-1, "has already been bootstrapped")', fault_tolerance == 0]
)"));
}

TEST_CASE("preempting every node at once loses no write") {
  expect_passes(chart(kNoHook, R"(
events: [{at: 1m, preempt: all}, {wait: 5m}]
expect: [ready(all), longest_outage > 2m, longest_outage < 3m]
)"));
}

TEST_CASE("kubeadm's liveness probe kills a member without a quorum only in old releases") {
  const auto [kubernetes, expectation] =
      GENERATE(table<const char*, const char*>({{"1.17", "restarts(a) == 1"}, {"1.32", "restarts(a) == 0"}}));
  expect_passes(fmt::format(R"(
cluster: {{platform: kubeadm, etcd: 3.5.16, kubernetes: '{}', members: [a, b, c]}}
events:
  - {{at: 1m, power_off: [b, c]}}
  - {{after: 65s, assert: restarts(a) == 0}}
  - {{after: 45s, assert: {}}}
)",
                            kubernetes, expectation));
}

TEST_CASE("kubeadm reset wipes a node even where it cannot remove its member") {
  expect_passes(R"(
cluster: {platform: kubeadm, members: [a, b, c]}
events: [{at: 1m, power_off: c}, {kubeadm_reset: b}, {wait: 1m}]
expect: [voters == 2, not running(b), not writable]
)");
}

TEST_CASE("a dead member that is still listed blocks kubeadm join") {
  expect_passes(R"(
cluster: {platform: kubeadm, etcd: 3.4.3, members: [a, b, c]}
events:
  - {at: 1m, power_off: c}
  - {after: 10s, kubeadm_join: d, fails_with: unhealthy cluster}
  - {member_remove: c}
  - {kubeadm_join: d}
expect: [voters == 3, fault_tolerance == 1]
)");
}

TEST_CASE("kubeadm joins through a learner without an outage") {
  expect_passes(R"(
cluster: {platform: kubeadm, kubernetes: '1.32', members: [a]}
events: [{at: 1m, kubeadm_join: [b, c]}]
expect: [voters == 3, downtime == 0]
)");
}

TEST_CASE("systemd restarts a member that dies, but not one that was stopped") {
  expect_passes(R"(
cluster: {platform: systemd, members: [a, b, c]}
events:
  - {at: 10s, kill: a}
  - {after: 9s, assert: not running(a)}
  - {after: 3s, stop: b}
  - {after: 1m, assert: restarts(a) == 1 and healthy(a) and not running(b)}
)");
}

TEST_CASE("members that share a node or a zone fail together") {
  expect_passes(R"(
cluster:
  members: [{name: a, node: n1, zone: east}, {name: b, node: n1, zone: east}, {name: c, zone: west}]
events:
  - {at: 10s, power_off: a, for: 10s}
  - {at: 15s, assert: not running(b) and not writable}
  - {at: 40s, isolate: 'zone:east'}
  - {after: 10s, assert: writable and not healthy(c)}
)");
}

TEST_CASE("zones without a link of their own are joined by the fastest route") {
  // One commit needs 2 x 300 ms over the two hops, so ten take six seconds.
  expect_passes(R"(
cluster:
  members: [{name: a, zone: east}, {name: b, zone: west}]
  flags: {heartbeat-interval: 500, election-timeout: 5000}
network:
  zones:
    - {between: [east, hub], rtt: 200ms, jitter: 0}
    - {between: [hub, west], rtt: 400ms, jitter: 0}
workload: {writes_per_second: 0}
events:
  - {at: 60s, put: 10, via: leader}
  - {at: 65.9s, assert: writes_acked == 9}
  - {at: 66.2s, assert: writes_acked == 10}
)");
}

TEST_CASE("a stalled disk deposes a leader only if it outlasts the election timeout") {
  expect_passes("events: [{at: 10s, stall_disk: leader, for: 500ms}]\nexpect: [leader_changes == 0]");
  expect_passes("events: [{at: 10s, stall_disk: leader, for: 3s}]\nexpect: [leader_changes == 1]");
}

TEST_CASE("a power cut loses what was not synced, and never what was acknowledged") {
  expect_passes(R"(
disk: {fsync: 40ms}
workload: {writes_per_second: 500}
events: [{at: 10s, power_off: all, for: 1s}]
expect: [writable, writes_lost == 0]
)");
}

TEST_CASE("a follower with a rival history does not set off a storm of appends") {
  const scenario::Scenario scenario = load_text(R"(
cluster:
  platform: bitnami
  etcd: 3.4.3
  helm: {chart: 12.0.20, values: {persistence.enabled: false}}
workload: {writes_per_second: 0.3, via: any}
duration: 40s
events:
  - {at: 8238ms, cut: [etcd-2, etcd-1], one_way: true}
  - {at: 9538ms, kill: all, for: 76ms}
  - {at: 10746ms, steps: [{kill: etcd-0}, {wipe: etcd-0}, {start: etcd-0, flags: {initial-cluster-state: existing}}]}
  - {at: 16547ms, wipe: etcd-1}
)");
  const study::RunResult result = study::run(scenario, {.seed = 1271});
  CHECK(metric(result, scenario::Quantity::kDiverged) == 1);
  CHECK(result.events < 20'000);
}

TEST_CASE("members may run different versions, but an older one cannot join") {
  expect_passes(R"(
cluster: {etcd: 3.6.5, members: [a, b, {name: c, etcd: 3.7.1}]}
events:
  - {at: 10s, member_add: d}
  - {start: d, etcd: 3.5.30}
  - {after: 2s, assert: 'logged(d, "incompatible with current running cluster")'}
  - {start: d, etcd: 3.6.0}
expect: [healthy(all)]
)");
}

}  // namespace
}  // namespace raftsim::testing
