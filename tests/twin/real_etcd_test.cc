#include <catch2/catch.hpp>

#include "tests/twin/support.h"

namespace raftsim::testing {
namespace {

using nlohmann::json;

json real_metric(const json& result, const std::string& name) {
  for (const json& metric : result["metrics"]) {
    if (metric["name"] == name) return metric["value"]["real"];
  }
  throw std::out_of_range(name);
}

// A stall on a busy machine may add an election, so counts of elections are the one thing that may differ.
json agreed_twin(std::string_view scenario, const std::string& etcd_bin, std::vector<std::string> options = {}) {
  const CommandResult run = twin_of(scenario, etcd_bin, std::move(options));
  INFO(run.err << run.out);
  REQUIRE(run.exit_code <= 1);
  json result = run.json();
  for (const json& subject : result["disagreements"]) CHECK((subject == "leader_changes" || subject == "max_term"));
  for (const json& expectation : result["expectations"]) CHECK(expectation["outcome"]["real"] == "met");
  CHECK(run.exit_code == (result["disagreements"].empty() ? 0 : 1));
  CHECK_THAT(run.err, Catch::Contains("This will take about"));
  return result;
}

}  // namespace

TEST_CASE("real etcd refuses and accepts membership changes as simulated", "[twin]") {
  const auto etcd = real_etcd();
  if (!etcd) return;
  const json result = agreed_twin(R"(
cluster: {members: [a, b, c], etcd: 3.6}
workload: {writes_per_second: 0}
duration: 22s
events:
  - {at: 7s, move_leader: a}
  - {kill: c}
  - {after: 2s, member_add: d, via: a, fails_with: unhealthy cluster}
  - {member_remove: c, via: a}
  - {member_add: d, learner: true, via: a}
  - {start: d}
  - {wait_until: ready(d), timeout: 15s}
  - {put: 1, via: d, fails_with: rpc not supported for learner}
  - {start: c}
expect:
  - voters == 2 and is_learner(d)
  - logged(c, "permanently removed from the cluster") and not running(c)
)",
                                  *etcd);
  CHECK_THAT(result["etcd"].get<std::string>(), Catch::StartsWith("3.4."));
  CHECK(result["steps"][2]["outcome"]["real"] == "etcdserver: unhealthy cluster");
  CHECK(real_metric(result, "member_removals") == 1);
}

TEST_CASE("a real cut is silent, and a forced restart behind it splits the brain", "[twin]") {
  const auto etcd = real_etcd();
  if (!etcd) return;
  const json result = agreed_twin(R"(
cluster: {members: [a, b, c], flags: {pre-vote: true}}
workload: {writes_per_second: 0}
events:
  - {at: 6s, move_leader: b}
  - {put: 5, via: a}
  - {after: 1s, isolate: a}
  - {put: 1, via: a, fails_with: deadline exceeded}
  - {restart: a, flags: {force-new-cluster: true}}
  - {wait_until: is_leader(a) and ready(a), timeout: 15s}
  - {put: 7, via: b}
  - {put: 2, via: a}
expect:
  - split_brain and writes_lost == 7
  - revision(a) == 8 and revision(c) == 13
  - logged(b, "i/o timeout")
)",
                                  *etcd);
  CHECK(real_metric(result, "revision_rollback") == true);
}

TEST_CASE("a policy restores a real backup under a writing client", "[twin]") {
  const auto etcd = real_etcd();
  if (!etcd) return;
  const json result = agreed_twin(R"(
cluster: {members: [a, b, c], platform: systemd, timings: {unit_restart: 1s}}
backups: {every: 6s}
duration: 26s
events:
  - {at: 11s, power_off: [b, c]}
  - {at: 19s, kill: a}
policies:
  - name: restore
    when: not writable and not powered(b)
    for: 2s
    steps:
      - {kill: a}
      - {stop: a}
      - {wipe: a}
      - {snapshot_restore: latest, into: a}
      - {start: a}
      - {wait: 1m}
    expect: [writable, voters == 1, writes_lost > 0, revision_rollback, restarts(a) == 1]
)",
                                  *etcd, {"--policy", "restore"});
  CHECK(real_metric(result, "longest_outage") > 2);
  CHECK(real_metric(result, "operator_steps") == 5);
}

TEST_CASE("real members that follow one leader with different data are found diverged", "[twin]") {
  const auto etcd = real_etcd();
  if (!etcd) return;
  const CommandResult run = twin_of(R"(
cluster:
  members: [{name: a, flags: {election-timeout: 1000}}, b, c]
  flags: {election-timeout: 10000, initial-election-tick-advance: false, pre-vote: true}
workload: {writes_per_second: 0}
events:
  - {wait_until: ready(all), timeout: 20s}
  - {put: 3, via: c}
  - {after: 1s, kill: all}
  - {wipe: [a, b]}
  - {start: [a, b]}
  - {wait_until: ready(a), timeout: 20s}
  - {put: 20, via: a}
  - {start: c}
)",
                                    *etcd);
  INFO(run.err << run.out);
  CHECK(real_metric(run.json(), "diverged") == true);
}

TEST_CASE("binaries that behave otherwise than the model make the twin fail", "[twin]") {
  const auto etcd = real_etcd();
  if (!etcd) return;
  const Scratch folder;
  folder.write("etcd", "#!/bin/sh\nexec '" + *etcd + "/etcd' \"$@\" --strict-reconfig-check=false\n");
  std::filesystem::permissions(folder.path("etcd"), std::filesystem::perms::owner_all);
  std::filesystem::create_symlink(*etcd + "/etcdctl", folder.path("etcdctl"));
  const CommandResult run = twin_of(R"(
cluster: {members: [a, b, c]}
duration: 12s
events:
  - {at: 3s, stop: c}
  - {at: 7s, member_add: d, via: a}
)",
                                    folder.folder());
  INFO(run.err << run.out);
  CHECK(run.exit_code == 1);
  CHECK(run.json()["disagreements"][0] == "the outcome of 'member_add d via a'");
}

}  // namespace raftsim::testing
