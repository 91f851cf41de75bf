// A wiped data directory under an old identity, as measured on real etcd.

#include <catch2/catch.hpp>

#include "tests/support/measured_row.h"
#include "tests/support/simulate.h"

namespace raftsim::testing {
namespace {

TEST_CASE("a wiped follower is refused in state new") {
  holds_on_both({.events = R"(
    - {put: 20, via: a}
    - {after: 1s, kill: c}
    - {wipe: c}
    - {start: c}
    - {after: 1s, assert: 'exit_code(c) == 1 and logged(c, "has already been bootstrapped") and voters == 3'})"});
}

TEST_CASE("a start that is refused leaves a file behind, which blocks a restore") {
  holds_on_both({.events = R"(
    - {kill: c}
    - {wipe: c}
    - {start: c}
    - {after: 2s, snapshot_save: s}
    - {snapshot_restore: s, into: c, fails_with: data-dir})"});
}

TEST_CASE("a wiped follower panics for as long as the same leader remembers it") {
  holds_on_both({.events = R"(
    - {put: 20, via: a}
    - {after: 1s, kill: c}
    - {wipe: c}
    - {start: c, flags: {initial-cluster-state: existing}}
    - {after: 1s, assert: 'exit_code(c) == 2 and logged(c, "is out of range [lastIndex(0)]")'}
    - {start: c}
    - {after: 1s, assert: not running(c) and exit_code(c) == 2})"});
}

TEST_CASE("a wiped follower rejoins under its old id once the leader has changed") {
  holds_on_both({.events = R"(
    - {put: 20, via: a}
    - {after: 1s, kill: c}
    - {wipe: c}
    - {move_leader: b}
    - {start: c, flags: {initial-cluster-state: existing}}
    - {after: 2s, assert: healthy(c) and revision(c) == 21})"});
}

TEST_CASE("two wiped members are both refused in state new") {
  holds_on_both({.events = R"(
    - {put: 20, via: a}
    - {after: 1s, kill: [b, c]}
    - {wipe: [b, c]}
    - {after: 3s, start: [b, c]}
    - {after: 3s, assert: exit_code(b) == 1 and exit_code(c) == 1})"});
}

TEST_CASE("two wiped members that start together in state existing wait for each other") {
  holds_on_both({.events = R"(
    - {put: 20, via: a}
    - {after: 1s, kill: [b, c]}
    - {wipe: [b, c]}
    - {after: 3s, start: [b, c], flags: {initial-cluster-state: existing}}
    - {after: 70s, assert: running(all) and not has_leader})"});
}

TEST_CASE("two wiped members that start one at a time bring the quorum back") {
  holds_on_both({.events = R"(
    - {put: 20, via: a}
    - {after: 1s, kill: [b, c]}
    - {wipe: [b, c]}
    - {after: 3s, start: b, flags: {initial-cluster-state: existing}}
    - {wait_until: healthy(b), timeout: 10s}
    - {start: c, flags: {initial-cluster-state: existing}}
    - {after: 2s, assert: healthy(all) and revision(c) == 21})"});
}

TEST_CASE("two wiped members found the cluster again, and the third diverges from them in silence") {
  // No hand-over comes first, so that both histories have their leader at term 2.
  const std::string version = GENERATE("3.4.14", "3.5.30");
  expect_passes("cluster: {members: [a, b, c], etcd: " + version + R"(}
workload: {writes_per_second: 0}
events:
  - {at: 12s, put: 20}
  - {after: 1s, kill: all}
  - {wipe: [b, c]}
  - {start: [b, c]}
  - {after: 8s, start: a}
  - {after: 1s, get: serializable, via: a, fails_with: deadline exceeded}
  - {put: 35, via: b}
  - {after: 8s, assert: healthy(all)}
expect: [diverged, writes_lost == 20]
tolerate: [revision_rollback]
)",
                3);
}

}  // namespace
}  // namespace raftsim::testing
