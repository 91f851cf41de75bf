#include <catch2/catch.hpp>

#include "tests/support/command.h"

namespace raftsim::testing {
namespace {

using Catch::Contains;

nlohmann::json cells_of(std::vector<std::string> options) {
  options.insert(options.begin(), {"election", "--format", "json", "--trials", "500"});
  return raftsim(options).json()["cells"];
}

TEST_CASE("election sweeps the product of its lists") {
  const nlohmann::json cells = cells_of({"--members", "3,5", "--election-timeout", "1000,2500", "--days", "0"});
  REQUIRE(cells.size() == 4);
  CHECK(cells[0]["failover_ms"]["mean"] == Approx(1240).epsilon(0.04));
  CHECK(cells[2]["failover_ms"]["mean"] == Approx(1105).epsilon(0.04));
  CHECK(cells[1]["election_timeout_ms"] == 2500);
  CHECK(cells[1]["failover_ms"]["p50"] > 2500);
  CHECK(cells[0]["first_write_ms"]["mean"] > cells[0]["failover_ms"]["mean"]);
}

TEST_CASE("a slow network and members that are down make split votes likelier") {
  const nlohmann::json cells = cells_of({"--members", "5", "--down", "0,1", "--rtt", "1ms,200ms", "--days", "0"});
  CHECK(cells[0]["split_vote_share"] < 0.01);
  CHECK(cells[3]["split_vote_share"] > 0.05);
  CHECK(cells[3]["split_vote_share"] > cells[1]["split_vote_share"]);
}

TEST_CASE("needless elections follow the noise, and none seen is an upper bound") {
  const nlohmann::json cells = cells_of({"--fsync-tail", "0,1s", "--days", "2"});
  CHECK(cells[0]["needless_elections"]["seen"] == 0);
  CHECK(cells[0]["needless_elections"]["per_day_high"] == Approx(1.498));
  // Of 144 stalls a day, a third hit the leader, and some 28% of those outlast a failover.
  CHECK(cells[1]["needless_elections"]["per_day"] == Approx(13).margin(6));
  CHECK_THAT(raftsim({"election", "--trials", "50"}).out,
             Contains("needless elections: < 0.1 a day") && Contains("####"));
}

TEST_CASE("recommend ends with flags, and asks for longer timers on a worse disk", "[slow]") {
  const auto timeout_for = [](const char* tail) {
    const std::string out =
        raftsim({"election", "--recommend", "--trials", "100", "--days", "3", "--fsync-tail", tail}).out;
    REQUIRE_THAT(out, Catch::Matches(R"([\s\S]*\n--heartbeat-interval=\d+ --election-timeout=\d+\n)"));
    return std::stoi(out.substr(out.rfind('=') + 1));
  };
  CHECK(timeout_for("500ms") > 2 * timeout_for("50ms"));
}

TEST_CASE("samples are the raw trials") {
  const Scratch scratch;
  REQUIRE(
      raftsim({"election", "--trials", "70", "--etcd", "3.4,3.5", "--samples", scratch.path("trials.csv")}).exit_code ==
      0);
  const std::string csv = scratch.read("trials.csv");
  CHECK_THAT(csv, Catch::StartsWith("new_leader_ms,first_write_ms,terms_used,"));
  CHECK(std::ranges::count(csv, '\n') == 141);
}

TEST_CASE("an election that cannot be held is refused, and one that never settles is reported") {
  CHECK_THAT(raftsim({"election", "--members", "2"}).err, Contains("no quorum is left"));
  CHECK_THAT(raftsim({"election", "--election-timeout", "200"}).err, Contains("etcd refuses"));
  CHECK_THAT(raftsim({"election", "--fault", "kil"}).err, Contains("did you mean 'kill'?"));
  CHECK(cells_of({"--rtt", "10s", "--days", "0"})[0]["unfinished_trials"] == 500);
}

}  // namespace
}  // namespace raftsim::testing
