// Shrinking, growing, learners and the strict reconfiguration check, as measured on real etcd.

#include <catch2/catch.hpp>

#include "tests/support/measured_row.h"

namespace raftsim::testing {
namespace {

TEST_CASE("followers can be removed down to one member, which cannot be") {
  holds_on_both({.events = R"(
    - {member_remove: c, via: a}
    - {put: 1}
    - {member_remove: b, via: a}
    - {put: 1}
    - {member_remove: a, via: a, NOT_ENOUGH}
    - {assert: voters == 1 and max_term <= 3})"});
}

TEST_CASE("the last member waits an election timeout after its leader is removed") {
  holds_on_both({.events = R"(
    - {member_remove: a, via: b}
    - {wait_until: writable and not running(a), timeout: 6s}
    - {member_remove: leader}
    - {after: 800ms, assert: not has_leader}
    - {wait_until: writable and voters == 1, timeout: 1.3s})"});
}

TEST_CASE("a second voter that never starts costs the quorum, and cannot be removed") {
  holds_on_both({.events = R"(
    - {member_add: b, via: a}
    - {after: 2.1s, assert: 'logged(a, "stepped down to follower since quorum is not active")'}
    - {put: 1, TIMEOUT}
    - {get: serializable}
    - {member_remove: b, TIMEOUT}
    - {start: b}
    - {wait_until: healthy(all), timeout: 12s}
    - {assert: voters == 2})",
                 .members = "[a]"});
}

TEST_CASE("without a quorum, member list works only on 3.4") {
  holds_on("3.4.14", {.events = R"(
    - {kill: [b, c]}
    - {after: 3s, member_list: a})"});
  holds_on("3.5.30", {.events = R"(
    - {kill: [b, c]}
    - {after: 3s, member_list: a, TIMEOUT})"});
}

TEST_CASE("growing from one to two stalls for seven seconds on 3.5 alone") {
  holds_on("3.4.14", {.events = R"(
    - {member_add: b, via: a}
    - {start: b}
    - {wait_until: healthy(all), timeout: 500ms})",
                      .members = "[a]"});
  holds_on("3.5.30", {.events = R"(
    - {member_add: b, via: a}
    - {start: b}
    - {after: 7s, assert: not writable}
    - {wait_until: healthy(all), timeout: 2.8s}
    - {assert: 'logged(b, "failed to get downgrade enabled status")'})",
                      .members = "[a]"});
}

TEST_CASE("a learner that never starts costs nothing, and can be removed") {
  holds_on_both({.events = R"(
    - {member_add: b, learner: true}
    - {after: 3s, put: 1}
    - {member_add: c, learner: true, fails_with: too many learner members in cluster}
    - {member_promote: b, fails_with: can only promote a learner member which is in sync with leader}
    - {member_promote: a, fails_with: can only promote a learner member}
    - {member_remove: b}
    - {assert: learners == 0})",
                 .members = "[a]"});
}

TEST_CASE("a learner serves only serializable reads until it is promoted") {
  holds_on_both({.events = R"(
    - {member_add: b, learner: true}
    - {start: b}
    - {after: 2s, put: 1, via: b, fails_with: rpc not supported for learner}
    - {get: linearizable, via: b, fails_with: rpc not supported for learner}
    - {get: serializable, via: b}
    - {member_promote: b, via: a}
    - {after: 100ms, put: 1, via: b})",
                 .members = "[a]"});
}

TEST_CASE("a lone member that restarts without a snapshot waits out a whole election timeout") {
  holds_on_both({.events = R"(
    - {restart: a}
    - {after: 1s, assert: not has_leader}
    - {wait_until: writable, timeout: 1.1s})",
                 .members = "[a]"});
}

TEST_CASE("move-leader needs the leader among its endpoints") {
  holds_on_both({.events = "\n    - {move_leader: c, via: b, fails_with: no leader endpoint given}"});
}

TEST_CASE("the dead one of two voters cannot be removed") {
  holds_on_both({.events = R"(
    - {kill: b}
    - {after: 4s, member_remove: b, via: a, TIMEOUT}
    - {put: 1, TIMEOUT})",
                 .members = "[a, b]"});
}

TEST_CASE("with one of three down, only removing the dead one is allowed") {
  holds_on_both({.events = R"(
    - {kill: c}
    - {after: 1s, member_add: d, via: a, UNHEALTHY}
    - {member_add: d, learner: true, via: b, UNHEALTHY}
    - {member_remove: a, via: a, UNHEALTHY}
    - {member_remove: b, via: a, UNHEALTHY}
    - {assert: 'logged(a, "rejecting member add request") and logged(a, "rejecting member remove request")'}
    - {member_remove: c, via: a}
    - {member_add: d, via: a}
    - {put: 1})"});
}

TEST_CASE("two started voters and one that is not refuse another") {
  holds_on_both({.events = R"(
    - {member_remove: c, via: a}
    - {after: 1s, member_add: c, via: a}
    - {member_add: d, via: a, NOT_ENOUGH}
    - {assert: 'logged(a, "started member will be less than quorum")'})"});
}

TEST_CASE("a peer counts as connected five seconds after it became active") {
  holds_on_both({.events = R"(
    - {kill: c}
    - {after: 1s, start: c}
    - {wait_until: 'ready(c)'}
    - {after: 4.6s, member_add: d, via: a, UNHEALTHY}
    - {after: 500ms, member_add: d, via: a})"});
}

TEST_CASE("a new cluster refuses changes for its first five seconds") {
  holds_on_both({.events = R"(
    - {at: 4s, member_add: d, via: a, UNHEALTHY}
    - {member_remove: c, via: a, UNHEALTHY}
    - {at: 5.4s, member_add: d, via: a})"});
}

TEST_CASE("a URL in use and an unknown member are refused") {
  holds_on_both({.events = R"(
    - {member_add: b, via: a, fails_with: Peer URLs already exists}
    - {member_remove: c, via: a}
    - {member_remove: c, via: a, fails_with: member not found})"});
}

TEST_CASE("with one of five down, an add passes from 3.5.30 on") {
  holds_on("3.4.14", {.events = R"(
    - {kill: e}
    - {after: 1s, member_add: f, via: a, UNHEALTHY})",
                      .members = "[a, b, c, d, e]"});
  holds_on("3.5.16", {.events = R"(
    - {kill: e}
    - {after: 1s, member_add: f, via: a, UNHEALTHY})",
                      .members = "[a, b, c, d, e]"});
  holds_on("3.5.30", {.events = R"(
    - {kill: e}
    - {after: 1s, member_add: f, via: a})",
                      .members = "[a, b, c, d, e]"});
}

TEST_CASE("3.5.30 takes a second voter that is not started, and one loss then costs the quorum") {
  holds_on("3.4.14", {.events = R"(
    - {member_add: d, via: a}
    - {member_add: e, via: a, UNHEALTHY})"});
  holds_on("3.5.30", {.events = R"(
    - {member_add: [d, e], via: a}
    - {kill: c}
    - {after: 3s, put: 1, TIMEOUT}
    - {member_remove: e, via: a, TIMEOUT})"});
}

TEST_CASE("with two of five down, only removing a dead one is allowed") {
  holds_on_both({.events = R"(
    - {kill: [d, e]}
    - {after: 1s, member_add: f, via: a, UNHEALTHY}
    - {member_remove: c, via: a, UNHEALTHY}
    - {member_remove: e, via: a})",
                 .members = "[a, b, c, d, e]"});
}

TEST_CASE("with one of four down, a healthy member can be removed") {
  holds_on_both({.events = R"(
    - {kill: d}
    - {after: 1s, member_remove: c, via: a}
    - {put: 1})",
                 .members = "[a, b, c, d]"});
}

TEST_CASE("a silent cut fools the strict check") {
  holds_on_both({.events = R"(
    - {isolate: c}
    - {member_remove: b, via: a}
    - {after: 1s, put: 1, via: a, TIMEOUT}
    - {heal: all}
    - {wait_until: writable, timeout: 30s})"});
}

TEST_CASE("without the strict check, an add beside a dead member costs the quorum") {
  holds_on_both({.events = R"(
    - {kill: c}
    - {after: 1s, member_add: d, via: a}
    - {put: 1, TIMEOUT})",
                 .flags = "{strict-reconfig-check: false}"});
}

}  // namespace
}  // namespace raftsim::testing
