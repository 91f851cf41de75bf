// Removal, and restarting a removed member, as measured on real etcd.

#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <set>

#include "tests/support/measured_row.h"
#include "tests/support/simulate.h"

namespace raftsim::testing {
namespace {

TEST_CASE("a removed follower exits 0 at once, and the leader stays") {
  holds_on_both({.events = R"(
    - {member_remove: c, via: a}
    - {after: 50ms, assert: exit_code(c) == 0 and voters == 2 and is_leader(a) and max_term <= 3}
    - {assert: 'logged(c, "removed member") and logged(a, "because it was removed")'}
    - {assert: 'logged(c, "data-dir used by this member must be removed")'}
    - {put: 1})"});
}

TEST_CASE("a removed leader hands nothing over") {
  holds_on_both({.events = R"(
    - {member_remove: a, via: b}
    - {after: 800ms, assert: not has_leader and exit_code(a) == 0}
    - {wait_until: writable, timeout: 3s}
    - {assert: voters == 2})"});
}

TEST_CASE("a removed member exits again on its old data, whatever its state flag") {
  holds_on_both({.events = R"(
    - {member_remove: c, via: a}
    - {after: 1s, start: c}
    - {after: 2s, start: c, flags: {initial-cluster-state: existing}}
    - {after: 2s, assert: not running(c) and exit_code(c) == 0 and is_leader(a)})"});
}

TEST_CASE("a removed member that is wiped derives its old id in state new") {
  holds_on_both({.events = R"(
    - {member_remove: c, via: a}
    - {after: 1s, wipe: c}
    - {start: c}
    - {after: 2s, assert: not running(c) and exit_code(c) == 0 and voters == 2})"});
}

TEST_CASE("a removed member that is wiped is refused in state existing") {
  holds_on_both({.events = R"(
    - {member_remove: c, via: a}
    - {after: 1s, wipe: c}
    - {start: c, flags: {initial-cluster-state: existing}}
    - {after: 2s, assert: 'exit_code(c) == 1 and logged(c, "member count is unequal")'})"});
}

TEST_CASE("a member that is added again gets a new id, which its old data does not have") {
  holds_on_both({.events = R"(
    - {member_remove: c, via: a}
    - {after: 1s, member_add: c, via: a}
    - {assert: voters == 3 and writable}
    - {start: c}
    - {after: 2s, assert: not running(c) and exit_code(c) == 0 and fault_tolerance == 0})"});
}

TEST_CASE("a member that is added again joins only empty and in state existing") {
  holds_on_both({.events = R"(
    - {member_remove: c, via: a}
    - {after: 1s, member_add: c, via: a}
    - {wipe: c}
    - {start: c, flags: {initial-cluster-state: new}}
    - {after: 2s, assert: not running(c) and fault_tolerance == 0}
    - {wipe: c}
    - {start: c}
    - {after: 2s, assert: healthy(all) and fault_tolerance == 1 and max_term <= 3})"});
}

TEST_CASE("a member that was removed while down exits on first contact") {
  holds_on_both({.events = R"(
    - {stop: c}
    - {member_remove: c, via: a}
    - {start: c}
    - {after: 1s, assert: exit_code(c) == 0 and not running(c) and max_term <= 3})"});
}

TEST_CASE("a removed member that is cut off runs on, mute, until the cut heals") {
  holds_on_both({.events = R"(
    - {stop: c}
    - {member_remove: c, via: a}
    - {isolate: c}
    - {start: c}
    - {after: 3s, get: serializable, via: c, TIMEOUT}
    - {assert: running(c)}
    - {heal: all}
    - {wait_until: not running(c), timeout: 1.1s})"});
}

TEST_CASE("a follower can remove itself, and exits on every restart") {
  holds_on_both({.events = R"(
    - {member_remove: c, via: c}
    - {after: 1s, start: c}
    - {after: 1s, start: c}
    - {after: 1s, assert: exit_code(c) == 0 and not running(c) and writable})"});
}

TEST_CASE("members that remove themselves at once leave one or two, and never lose quorum") {
  const std::string leavers = GENERATE("bc", "ab", "abc");
  std::string events;
  for (const char name : leavers) {
    events += fmt::format("\n    - {{at: 20s, member_remove: {0}, via: {0}, on_failure: continue}}", name);
  }
  const scenario::Scenario scenario = load_text(scenario_text(GENERATE("3.4.14", "3.5.30"), {events}));
  std::set<double> voters_left;
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    const study::RunResult result = study::run(scenario, {.seed = seed});
    CHECK(metric(result, scenario::Quantity::kWritable) == 1);
    voters_left.insert(metric(result, scenario::Quantity::kVoters));
  }
  CAPTURE(leavers);
  CHECK(voters_left == std::set<double>{1, 2});
}

}  // namespace
}  // namespace raftsim::testing
