// Two of three members killed, and the recoveries, as measured on real etcd.

#include <catch2/catch.hpp>

#include "tests/support/measured_row.h"
#include "tests/support/simulate.h"

namespace raftsim::testing {
namespace {

TEST_CASE("a survivor steps down, and serves only serializable reads") {
  holds_on_both({.events = R"(
    - {put: 20, via: a}
    - {after: 1s, kill: [b, c]}
    - {after: 2.1s, assert: 'logged(a, "since quorum is not active") and running(a) and not healthy(a)'}
    - {put: 1, TIMEOUT}
    - {get: linearizable, TIMEOUT}
    - {get: serializable}
    - {member_remove: b, TIMEOUT}
    - {member_add: d, UNHEALTHY}
    - {member_add: d, learner: true, UNHEALTHY})"});
}

TEST_CASE("a survivor's term climbs by about forty a minute, unless pre-vote is on") {
  holds_on_both({.events = R"(
    - {put: 20, via: a}
    - {after: 1s, kill: [b, c]}
    - {after: 61s, assert: term(a) > 37 and term(a) < 50})",
                 .flags = "{pre-vote: false}"});
  holds_on_both({.events = R"(
    - {put: 20, via: a}
    - {after: 1s, kill: [b, c]}
    - {after: 61s, assert: term(a) <= 3})",
                 .flags = "{pre-vote: true}"});
}

TEST_CASE("a survivor that is restarted serves nothing") {
  holds_on_both({.events = R"(
    - {put: 20, via: a}
    - {after: 1s, kill: [b, c]}
    - {after: 3s, restart: a}
    - {get: serializable, via: a, TIMEOUT}
    - {member_list: a, TIMEOUT}
    - {assert: 'running(a) and logged(a, "failed to publish local member")'})"});
}

TEST_CASE("a put that times out still commits when a member returns") {
  holds_on_both({.events = R"(
    - {put: 20, via: a}
    - {after: 1s, kill: [b, c]}
    - {put: 1, via: a, timeout: 15s, fails_with: 'etcdserver: request timed out'}
    - {start: b}
    - {after: 5s, assert: revision(b) == 22 and writes_acked == 20})"});
}

TEST_CASE("a removal that times out still commits when a member returns") {
  holds_on_both({.events = R"(
    - {put: 20, via: a}
    - {after: 1s, kill: [b, c]}
    - {member_remove: c, via: a, TIMEOUT}
    - {start: b}
    - {after: 5s, assert: voters == 2})"});
}

TEST_CASE("one member that returns restores service with every key") {
  holds_on_both({.events = R"(
    - {put: 20, via: a}
    - {after: 1s, kill: [b, c]}
    - {after: 30s, start: b}
    - {wait_until: healthy(b), timeout: 4s}
    - {assert: voters == 3 and revision(b) == 21})"});
}

TEST_CASE("force-new-cluster keeps the data, and drops what was not committed") {
  holds_on_both({.events = R"(
    - {put: 20, via: a}
    - {after: 1s, kill: [b, c]}
    - {put: 1, via: a, TIMEOUT}
    - {restart: a, flags: {force-new-cluster: true}}
    - {after: 1s, assert: not has_leader}
    - {wait_until: writable, timeout: 1.1s}
    - {assert: 'voters == 1 and revision(a) == 21 and logged(a, "discarding uncommitted WAL entries")'})"});
}

TEST_CASE("force-new-cluster on a follower that is behind loses what it missed") {
  holds_on_both({.events = R"(
    - {put: 20, via: a}
    - {after: 1s, stop: c}
    - {put: 20, via: a}
    - {kill: [a, b]}
    - {start: c, flags: {force-new-cluster: true}}
    - {after: 3s, assert: writable and revision(c) == 21 and writes_lost == 20})",
                 .rest = "tolerate: [revision_rollback, writes_lost]"});
}

TEST_CASE("old members that reach the forced one exit without electing a leader") {
  holds_on_both({.events = R"(
    - {put: 20, via: a}
    - {after: 1s, kill: [b, c]}
    - {after: 4s, restart: a, flags: {force-new-cluster: true}}
    - {wait_until: writable, timeout: 3s}
    - {start: [b, c]}
    - {after: 2s, assert: exit_code(b) == 0 and exit_code(c) == 0 and is_leader(a) and term(b) < term(a)})"});
}

TEST_CASE("old members that reach only each other split the brain, and lose their writes at the heal") {
  holds_on_both({.events = R"(
    - {put: 20, via: a}
    - {after: 1s, kill: [b, c]}
    - {after: 4s, restart: a, flags: {force-new-cluster: true}}
    - {wait_until: writable, timeout: 3s}
    - {isolate: a}
    - {start: [b, c]}
    - {after: 6s, put: 11, via: b}
    - {put: 1, via: a}
    - {assert: split_brain and healthy(all) and revision(a) == 22 and revision(b) == 32}
    - {heal: all}
    - {after: 1.1s, assert: not running(b) and not running(c) and writes_lost == 11})",
                 .rest = "tolerate: [split_brain, revision_rollback, writes_lost]"});
}

TEST_CASE("a force flag that is left on evicts the healthy members at the next start") {
  holds_on_both({.events = R"(
    - {put: 20, via: a}
    - {after: 1s, kill: [b, c]}
    - {after: 4s, restart: a, flags: {force-new-cluster: true}}
    - {wait_until: writable, timeout: 3s}
    - {set_flags: a, flags: {force-new-cluster: true}}
    - {wipe: [b, c]}
    - {for_each: [b, c], steps: [{member_add: member, retry: 3}, {start: member}, {wait_until: healthy(member)}]}
    - {after: 1s, stop: a}
    - {put: 10, via: b}
    - {start: a}
    - {after: 1s, assert: not running(b) and not running(c)}
    - {after: 2s, assert: voters == 1 and writes_lost == 10})",
                 .rest = "tolerate: [revision_rollback, writes_lost]"});
}

TEST_CASE("a forced cluster grows back with every key") {
  holds_on_both({.events = R"(
    - {put: 20, via: a}
    - {after: 1s, kill: [b, c]}
    - {after: 4s, restart: a, flags: {force-new-cluster: true}}
    - {wait_until: writable, timeout: 3s}
    - {restart: a}
    - {wipe: [b, c]}
    - {for_each: [b, c], steps: [{member_add: member, retry: 3}, {start: member}, {wait_until: healthy(member)}]}
    - {assert: voters == 3 and revision(c) == 21})"});
}

TEST_CASE("a restore takes the revision and the term back") {
  holds_on_both({.events = R"(
    - {put: 50, via: a}
    - {after: 1s, snapshot_save: old, via: a}
    - {put: 50, via: a}
    - {after: 1s, kill: all}
    - {wipe: all}
    - {snapshot_restore: old, into: a}
    - {start: a}
    - {after: 2s, get: linearizable}
    - {assert: revision(a) == 51 and term(a) == 2 and writes_lost == 50 and revision_rollback})",
                 .rest = "tolerate: [revision_rollback, writes_lost]"});
}

TEST_CASE("a revision bump hides the rollback but not the loss, where the version has it") {
  holds_on("3.4.14", {.events = R"(
    - {put: 50, via: a}
    - {after: 1s, snapshot_save: old, via: a}
    - {put: 50, via: a}
    - {after: 1s, kill: all}
    - {wipe: all}
    - {snapshot_restore: old, into: a, bump_revision: 1000, fails_with: "unknown flag: --bump-revision"})",
                      .rest = "tolerate: [revision_rollback, writes_lost]"});
  holds_on("3.5.30", {.events = R"(
    - {put: 50, via: a}
    - {after: 1s, snapshot_save: old, via: a}
    - {put: 50, via: a}
    - {after: 1s, kill: all}
    - {wipe: all}
    - {snapshot_restore: old, into: a, bump_revision: 1000}
    - {start: a}
    - {after: 2s, get: linearizable}
    - {assert: revision(a) == 1051 and writes_lost == 50 and not revision_rollback})",
                      .rest = "tolerate: [revision_rollback, writes_lost]"});
}

TEST_CASE("a snapshot can be saved without a quorum, and holds every key") {
  holds_on_both({.events = R"(
    - {put: 20, via: a}
    - {after: 1s, kill: [b, c]}
    - {after: 4s, snapshot_save: last, via: a}
    - {stop: a}
    - {snapshot_restore: last, into: a, fails_with: exists}
    - {snapshot_restore: last, into: a, overwrite: true}
    - {start: a}
    - {after: 2s, assert: writable and revision(a) == 21})"});
}

TEST_CASE("a restore from a survivor's database fences nobody, so the brain splits with no partition") {
  holds_on_both({.events = R"(
    - {put: 20, via: a}
    - {after: 1s, kill: [b, c]}
    - {after: 4s, copy_database: live, via: a}
    - {stop: a}
    - {snapshot_restore: live, into: a, overwrite: true}
    - {start: all}
    - {after: 8s, put: 1, via: a}
    - {put: 1, via: b}
    - {assert: 'split_brain and running(all) and logged(b, "cluster ID mismatch")'})",
                 .rest = "tolerate: [split_brain, revision_rollback, writes_lost]"});
}

TEST_CASE("a restore gives a new cluster id, unless it is onto the same URLs with the same token") {
  const auto after_restoring_into = [](const std::string& members) {
    const std::string events = R"(
    - {snapshot_save: old}
    - {kill: all}
    - {snapshot_restore: old, overwrite: true, as: restored, into: )" +
                               members + "}\n    - {start: restored}";
    return study::run(load_text(scenario_text("3.5.30", {events})), {});
  };
  const study::RunResult untouched = study::run(load_text(scenario_text("3.5.30", {})), {});
  CHECK(after_restoring_into("all").cluster == untouched.cluster);
  CHECK(after_restoring_into("a").cluster != untouched.cluster);
  CHECK(after_restoring_into("a").members[0].id == untouched.members[0].id);
}

}  // namespace
}  // namespace raftsim::testing
