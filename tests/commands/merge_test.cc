#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "tests/support/command.h"

namespace raftsim::testing {
namespace {

using Catch::Contains;

TEST_CASE("shards run by GNU parallel merge into exactly the unsharded result") {
  const Scratch scratch;
  scratch.write("s.yaml", "events: [{at: 10s, kill: random}]\nexpect: [downtime == 0, 'p90(restarts(etcd-1)) > 1']");
  REQUIRE(shell("raftsim check s.yaml --baseline b --update-baseline --set cluster.members=5 || test $? = 1",
                scratch.folder())
              .exit_code == 0);
  const std::string job =
      GENERATE("compare two-master-loss --seeds 7 --vary backups.every=10m,30m", "check s.yaml --baseline b",
               "compare s.yaml --seeds 2", "election --trials 130 --members 3,5 --days 1 --spike 1s");
  const std::string format = GENERATE("json", "text");
  const CommandResult whole = shell(fmt::format("raftsim {} --format {}", job, format), scratch.folder());
  const CommandResult merged = shell(
      fmt::format("HOME=$PWD parallel --will-cite 'raftsim {} --format {} --shard {{}}/3 > part-{{}}.json' ::: 0 1 2\n"
                  "raftsim merge part-2.json part-0.json part-1.json",
                  job, format),
      scratch.folder());
  CHECK(whole.exit_code < 2);
  CHECK(merged.out == whole.out);
  CHECK(merged.exit_code == whole.exit_code);
}

TEST_CASE("merge refuses a shard that is missing, repeated, foreign or cut short") {
  const Scratch scratch;
  const std::string file = scratch.write("s.yaml", "duration: 5s");
  const auto shard = [&](const std::string& name, const char* part) {
    return scratch.write(name, raftsim({"compare", file, "--shard", part}).out);
  };
  const std::string first = shard("0", "0/2");
  const std::string second = shard("1", "1/2");
  scratch.write("s.yaml", "duration: 6s");
  CHECK(raftsim({"merge", first, second}).exit_code == 0);
  CHECK_THAT(raftsim({"merge", first}).err, Contains("missing shard 1 of 2"));
  CHECK_THAT(raftsim({"merge", first, second, first}).err, Contains("shard 0 was already given"));
  CHECK_THAT(raftsim({"merge", first, shard("edited", "1/2")}).err, Contains("another job"));
  CHECK_THAT(raftsim({"merge", first, scratch.write("cut", scratch.read("1").substr(0, 300))}).err,
             Contains("not the whole output"));
  CHECK(raftsim({"compare", file, "--shard", "2/2"}).exit_code == 2);
}

}  // namespace
}  // namespace raftsim::testing
