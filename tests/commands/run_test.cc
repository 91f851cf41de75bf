#include <absl/strings/str_split.h>

#include <catch2/catch.hpp>

#include "tests/support/command.h"

namespace raftsim::testing {
namespace {

using Catch::Contains;

TEST_CASE("run tells the daily incident on about one screen") {
  const CommandResult result = raftsim({"run", "daily-5am-recycle"});
  CHECK(result.exit_code == 0);
  CHECK(std::ranges::count(result.out, '\n') < 55);
  CHECK_THAT(result.out, Contains("the preStop hook removes apisix-etcd-2") && Contains("crash-looped 1,8") &&
                             Contains("6 more times") && Contains("started in state new") &&
                             Contains("time_without_tolerance > 6d (6d 7h)"));
}

TEST_CASE("run's JSON has the incident's own ids, and typed metrics") {
  const nlohmann::json run = raftsim({"run", "daily-5am-recycle", "--format", "json", "--seed", "7"}).json();
  CHECK(run["cluster_id"] == "b0d7015fda1525c8");
  CHECK(run["members"][2]["id"] == "3ff1b5cd453a87df");
  CHECK(run["seed"] == 7);
  CHECK(run["passed"] == true);
  CHECK(run["metrics"]["fault_tolerance"] == 0);
  CHECK(run["metrics"]["split_brain"] == false);
  CHECK(run["metrics"]["time_to_full_redundancy"].is_null());
  CHECK(run["timeline"].size() > 10);
  CHECK(run["engine"]["skipped_seconds"] > 600'000);
}

TEST_CASE("the same seed gives the same bytes, and stepping gives the same digest", "[slow]") {
  const auto digest = [](const CommandResult& result) { return result.json()["digest"]; };
  for (const char* policy : {"none", "repair-one-master", "force-new-cluster", "restore-snapshot", "five-members"}) {
    std::vector<std::string> command = {"run", "two-master-loss", "--policy", policy, "--format", "json"};
    const CommandResult first = raftsim(command);
    CHECK(raftsim(command).out == first.out);
    command.emplace_back("--no-skip");
    CHECK(digest(raftsim(command)) == digest(first));
    command.back() = "--seed=2";
    CHECK(digest(raftsim(command)) != digest(first));
  }
}

TEST_CASE("stepping through the daily incident gives the same digest", "[slow]") {
  std::vector<std::string> command = {
      "run",   "daily-5am-recycle", "--format", "json",
      "--set", "duration=2d",       "--policy", GENERATE("none", "keep-member", "state-existing", "repair-by-hand")};
  const nlohmann::json skipped = raftsim(command).json();
  command.emplace_back("--no-skip");
  CHECK(raftsim(command).json()["digest"] == skipped["digest"]);
}

TEST_CASE("logs are written in the format of each etcd version", "[slow]") {
  const Scratch scratch;
  REQUIRE(raftsim({"run", "two-master-loss", "--logs", scratch.path("old")}).exit_code == 0);
  CHECK_THAT(scratch.read("old/master1.log"),
             Contains("\nraft2020/06/09 18:15:") && Contains(" W | rafthttp: health check for peer "));

  REQUIRE(raftsim({"run", "daily-5am-recycle", "--logs", scratch.path("new")}).exit_code == 0);
  int removals = 0;
  for (const std::string& line :
       std::vector<std::string>(absl::StrSplit(scratch.read("new/apisix-etcd-0.log"), '\n', absl::SkipEmpty()))) {
    const nlohmann::json entry = nlohmann::json::parse(line);
    if (entry["msg"] != "removed member") continue;
    ++removals;
    CHECK(entry["removed-remote-peer-id"] == "3ff1b5cd453a87df");
    CHECK_THAT(entry["ts"], Catch::StartsWith("2022-09-29T03:00:00."));
  }
  CHECK(removals == 1);
}

TEST_CASE("exit codes tell a missed expectation from bad input") {
  const CommandResult missed = raftsim({"run", "two-master-loss", "--set", "events[2].power_off=master3"});
  CHECK(missed.exit_code == 1);
  CHECK_THAT(missed.out, Contains("FAIL  not writable") && Contains("--set 'events[2].power_off=master3' --seed 1"));

  const auto [arguments, mend] = GENERATE(table<std::vector<std::string>, std::string>({
      {{"run", "two-master-los"}, "did you mean 'two-master-loss'?"},
      {{"run", "absent.yaml"}, "no scenario file"},
      {{"run", "two-master-loss", "--policy", "five-member"}, "did you mean 'five-members'?"},
      {{"run", "two-master-loss", "--set", "cluster.member=5"}, "--set cluster.member: unknown key"},
      {{"run", "two-master-loss", "--seed", "-1"}, "whole number"},
      {{"run", "two-master-loss", "--format", "xml"}, "xml"},
      {{"run", "two-master-loss", "--logs", "/dev/null/logs"}, "cannot write it"},
      {{"comapre"}, "did you mean 'compare'?"},
  }));
  const CommandResult refused = raftsim(arguments);
  CHECK(refused.exit_code == 2);
  CHECK(refused.out.empty());
  CHECK_THAT(refused.err, Contains(mend));
}

TEST_CASE("secrets in a scenario reach no output") {
  const Scratch scratch;
  const std::string file = scratch.write("s.yaml", R"(
cluster:
  platform: bitnami
  flags: {auth-token: "jwt,priv-key=hunter2"}
  helm: {values: {auth: {rbac: {rootPassword: hunter2}}, extraEnvVars: [{name: KEY, value: hunter2}]}}
events: [{at: 5s, restart: leader, flags: {auth-token: hunter2}}]
expect: [voters == 0]
)");
  for (const char* command : {"run", "compare", "check"}) {
    for (const char* format : {"text", "json"}) {
      const CommandResult result = raftsim(
          {command, file, "--format", format, "--set", "cluster.helm.values.auth.token.privateKey.pem=hunter2"});
      CHECK(result.exit_code == 1);
      CHECK_THAT(result.out + result.err, !Contains("hunter2"));
    }
  }
}

TEST_CASE("list presents the bundled scenarios and policies") {
  CHECK_THAT(raftsim({"list"}).out,
             Contains("daily-5am-recycle") && Contains("restore-snapshot") && Contains("patience=5m"));
  CHECK(raftsim({"list", "--format", "json"}).json()["policies"].size() >= 15);
}

TEST_CASE("the acceptance scenarios pass unchanged") {
  const auto folder = shared_path("acceptance");
  if (!folder) return;
  const CommandResult result =
      raftsim({"check", *folder / "reports", *folder / "etcd", *folder / "speed", "--seeds", "20"});
  INFO(result.out);
  CHECK(result.exit_code == 0);
}

}  // namespace
}  // namespace raftsim::testing
