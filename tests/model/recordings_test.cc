#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "tests/support/command.h"

namespace raftsim::testing {
namespace {

constexpr std::string_view kJoinAndTick = R"({"options":{"election_tick":3,"heartbeat_tick":1,"max_inflight":2}}
{"do":"bootstrap","node":1,"voters":[1],"state":{"commit":1,"role":"follower","term":1},"timeout":3}
)";

TEST_CASE("the Raft core matches every recording of etcd's library") {
  const auto folder = shared_path("raft-recordings");
  if (!folder) return;
  const CommandResult result =
      shell("for file in *.jsonl.gz; do zcat \"$file\" | raft-replay; done | grep -c 'calls match'", *folder);
  CHECK(result.exit_code == 0);
  CHECK(result.out == "80\n");
}

TEST_CASE("raft-replay names the first line that differs") {
  const Scratch scratch;
  scratch.write("good", kJoinAndTick);
  scratch.write("bad",
                fmt::format(R"({}{{"do":"tick","node":1,"state":{{"commit":1,"role":"leader","term":1}},"timeout":3}})",
                            kJoinAndTick));
  CHECK(shell("raft-replay < good", scratch.folder()).exit_code == 0);
  const CommandResult result = shell("raft-replay < bad", scratch.folder());
  CHECK(result.exit_code == 1);
  CHECK_THAT(result.out, Catch::StartsWith("line 3 differs"));
  CHECK(shell("raft-replay < /dev/null", scratch.folder()).exit_code == 2);
}

}  // namespace
}  // namespace raftsim::testing
