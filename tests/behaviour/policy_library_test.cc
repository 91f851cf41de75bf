#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "tests/support/simulate.h"

namespace raftsim::testing {
namespace {

struct Deployment {
  std::string platform = GENERATE("process", "systemd", "kubeadm", "bitnami");
  int members = GENERATE(3, 5);

  // `lost` members lose power at 12 minutes, two after the last backup.
  void expect(const std::string& policy, int lost, std::string_view outcome, std::string_view more_events = "") const {
    CAPTURE(platform, members, policy);
    std::string events;
    for (int member = 0; member < lost; ++member)
      events += fmt::format("  - {{at: 12m, power_off: etcd-{}}}\n", member);
    const char* const helm =
        platform == "bitnami" ? ", helm: {values: {removeMemberOnContainerTermination: false}}" : "";
    expect_passes(
        load_text(fmt::format(
                      "duration: 90m\ncluster: {{platform: {}, etcd: 3.5.30, members: {}{}}}\nbackups: {{every: 10m}}\n"
                      "events:\n{}{}policies: [{{name: p, use: {}, {}}}]",
                      platform, members, helm, events, more_events, policy, outcome),
                  "p"),
        3);
  }

  int majority() const { return members / 2 + 1; }
  std::string whole() const { return fmt::format("voters == {}, healthy(all)", members); }
};

TEST_CASE("waiting for repair loses nothing but time") {
  const Deployment on;
  on.expect("wait-for-repair", on.majority(), fmt::format("expect: [{}, downtime > 45m]", on.whole()));
}

TEST_CASE("the recoveries that need no backup end at full size, and lose at most the last writes") {
  const Deployment on;
  for (const char* policy :
       {"force-new-cluster", "restore-from-survivor", "k3s-cluster-reset", "openshift-quorum-restore"}) {
    on.expect(
        policy, on.majority(),
        fmt::format("expect: [{}, writes_lost <= 2, longest_outage < 7m], tolerate: revision_rollback", on.whole()));
  }
}

TEST_CASE("the recoveries from a backup lose the writes since, and a bump hides the rollback") {
  const Deployment on;
  const std::string lost = on.whole() + ", writes_lost > 1150, writes_lost < 1250";
  on.expect("restore-snapshot", on.majority(), fmt::format("expect: [{}, revision_rollback]", lost));
  on.expect("restore-snapshot", on.members, fmt::format("expect: [{}, revision_rollback]", lost));
  on.expect("restore-snapshot-with-bump", on.majority(), fmt::format("expect: [{}, not revision_rollback]", lost));
  on.expect("etcd-druid-recovery", on.majority(), fmt::format("expect: [{}, revision_rollback]", lost));
}

TEST_CASE("only a fence keeps old members that return from splitting the brain") {
  const Deployment on{"systemd", 3};
  const std::string back =
      "  - {at: 16m, cut: [etcd-2, etcd-0]}\n  - {cut: [etcd-2, etcd-1]}\n  - {at: 16m30s, power_on: [etcd-0, "
      "etcd-1]}\n";
  const std::string losses = "tolerate: [writes_lost, revision_rollback]";
  on.expect("force-new-cluster-naive", 2, "expect: [split_brain], " + losses, back);
  on.expect("force-new-cluster", 2, "expect: [not split_brain, healthy(all)], " + losses, back);
  on.expect("restore-snapshot", 2, "expect: [not split_brain, healthy(all)], " + losses, back);
}

TEST_CASE("a restore with no backup to restore destroys nothing") {
  expect_passes(load_text(R"(
duration: 1h
cluster: {platform: systemd}
events: [{at: 1m, power_off: [etcd-0, etcd-1], for: 20m}]
policies: [{use: restore-snapshot, expect: [healthy(all), writes_lost == 0]}]
)",
                          "restore-snapshot"));
}

TEST_CASE("a lost member is replaced without an outage of its own") {
  const Deployment on;
  for (const char* policy : {"replace-through-learner", "remove-then-add"}) {
    on.expect(policy, on.majority() - 1, fmt::format("expect: [{}, downtime < 6s]", on.whole()));
  }
}

TEST_CASE("adding before removing works only where the strict check allows it") {
  Deployment{"systemd", 5}.expect("add-then-remove", 1, "expect: [voters == 5, fault_tolerance == 2, healthy(spare)]");
  Deployment{"systemd", 3}.expect("add-then-remove", 1,
                                  "expect: [voters == 3, fault_tolerance == 0, not running(spare)]");
}

TEST_CASE("pruning stops at its floor") {
  Deployment{"systemd", 5}.expect("prune-dead-voters", 2, "expect: [voters == 3, fault_tolerance == 1]");
  Deployment{"systemd", 5}.expect("prune-dead-voters", 2, "with: {floor: 4}, expect: [voters == 4]");
}

TEST_CASE("a rolling restart has no outage, and does not begin on a cluster that is not healthy") {
  const Deployment on;
  on.expect(
      "rolling-restart", 0,
      fmt::format("expect: [{}, downtime == 0, leader_changes == 1, operator_steps == {}]", on.whole(), on.members),
      "  - {wait: 1s}\n");
  on.expect("rolling-restart-move-leader", 0, fmt::format("expect: [{}, downtime == 0]", on.whole()),
            "  - {wait: 1s}\n");
  on.expect("rolling-restart", 1, "with: {start_after: 15m}, expect: [operator_steps == 0]");
}

}  // namespace
}  // namespace raftsim::testing
