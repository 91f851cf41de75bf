#include <catch2/catch.hpp>

#include "tests/support/command.h"

namespace raftsim::testing {
namespace {

using Catch::Contains;
using Names = std::vector<std::string>;

Names names_in(const nlohmann::json& comparison) {
  Names names;
  for (const nlohmann::json& policy : comparison["policies"]) names.push_back(policy["name"]);
  return names;
}

TEST_CASE("compare ranks safety first, and shows the trade-off") {
  const Names command = {"compare",  "two-master-loss",   "--policy", "restore-snapshot",
                         "--policy", "repair-one-master", "--policy", "none"};
  CHECK_THAT(raftsim(command).out, Contains("No policy wins on everything: restore-snapshot is better on downtime"));
  Names as_json = command;
  as_json.emplace_back("--format=json");
  const nlohmann::json comparison = raftsim(as_json).json();
  CHECK(names_in(comparison) == Names{"repair-one-master", "none", "restore-snapshot"});
  const nlohmann::json lost = comparison["policies"][2]["metrics"]["writes_lost"];
  CHECK(lost["p50"] == Approx(9000).margin(30));
  CHECK(lost["ci95"][0] <= lost["mean"]);
  CHECK(lost["ci95"][1] >= lost["mean"]);
}

TEST_CASE("compare says when a difference is within noise") {
  const Scratch scratch;
  const std::string file = scratch.write(
      "s.yaml", "events: [{at: 10s, kill: leader}]\npolicies: [{name: other, set: {network.jitter: 210us}}]");
  CHECK_THAT(raftsim({"compare", file}).out, Contains("none and other differ only within noise") && Contains("1="));
}

TEST_CASE("the command for a policy's worst seed replays it") {
  const Scratch scratch;
  scratch.write("it's here.yaml",
                "events: [{at: 10s, kill: leader}]\npolicies: [{name: a b; c, set: {cluster.members: 5}}]");
  const nlohmann::json comparison =
      shell(R"(raftsim compare "it's here.yaml" --vary network.rtt=1ms,30ms --format json)", scratch.folder()).json();
  REQUIRE(comparison["policies"].size() == 4);
  for (const nlohmann::json& policy : comparison["policies"]) {
    const nlohmann::json replayed =
        shell(policy["replay"].get<std::string>() + " --format json", scratch.folder()).json();
    CHECK(replayed["metrics"]["downtime"] == policy["metrics"]["downtime"]["p99"]);
  }
}

TEST_CASE("vary crosses the policies with settings") {
  const nlohmann::json policies =
      raftsim({"compare", "two-master-loss", "--policy", "restore-snapshot", "--vary", "backups.every=10m,40m",
               "--vary", "cluster.members=[master1,master2,master3],[master1,master2,master3,master4]", "--format",
               "json"})
          .json()["policies"];
  REQUIRE(policies.size() == 4);
  CHECK(policies[1]["variation"] == "backups.every=10m, cluster.members=[master1,master2,master3,master4]");
  CHECK(policies[0]["metrics"]["writes_lost"]["mean"] == Approx(3000).margin(30));
}

TEST_CASE("a result does not depend on the number of threads") {
  CHECK(raftsim({"compare", "two-master-loss", "--format", "json", "--jobs", "1"}).out ==
        raftsim({"compare", "two-master-loss", "--format", "json", "--jobs", "4"}).out);
}

TEST_CASE("names stay text in CSV and Markdown") {
  const Scratch scratch;
  const std::string file = scratch.write("s.yaml", R"(
duration: 5s
policies: [{name: '=cmd|"x",<b>'}]
)");
  CHECK_THAT(raftsim({"compare", file, "--format", "csv"}).out, Contains(R"(,"'=cmd|""x"",<b>",)"));
  CHECK_THAT(raftsim({"compare", file, "--format", "markdown"}).out, Contains(R"(| =cmd\|"x",&lt;b&gt; |)"));
}

}  // namespace
}  // namespace raftsim::testing
