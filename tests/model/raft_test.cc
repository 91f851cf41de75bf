#include <catch2/catch.hpp>

#include "tests/support/raft_group.h"

namespace raftsim::testing {
namespace {

using raft::Change;
using raft::Index;
using raft::MessageType;
using raft::Role;
using raft::Term;

TEST_CASE("a log keeps alike entries as one run, and cuts runs where it is told to") {
  raft::Log log;
  log.append({Index{1}, 1000, Term{1}});
  log.append({Index{1001}, 500, Term{1}});
  log.append({Index{1501}, 10, Term{3}});
  CHECK(log.runs().size() == 2);
  CHECK(log.newest_not_above({Term{2}, Index{1505}}) == raft::EntryId{Term{1}, Index{1500}});

  log.discard_through(Index{700});
  log.discard_after(Index{1200});
  CHECK(log.base() == raft::EntryId{Term{1}, Index{700}});
  CHECK(log.last() == raft::EntryId{Term{1}, Index{1200}});
  CHECK(log.holds({Term{1}, Index{700}}));
  CHECK_FALSE(log.knows(Index{699}));
}

TEST_CASE("a candidate wins with a majority, and commits an entry of its own term") {
  RaftGroup group(3);
  group.cut_off(3);
  group.elect(1);
  CHECK(group[1].role() == Role::kLeader);
  CHECK(group[2].leader() == MemberId{1});
  CHECK(group[2].commit() == group[1].log().last_index());
  CHECK(group[3].term() == Term{1});
}

TEST_CASE("a candidate with a shorter log is refused") {
  RaftGroup group(3, {.check_quorum = false});
  group.cut_off(3);
  group.elect(1);
  group.reconnect(3);
  group.elect(3);
  group.elect(3);
  CHECK(group[3].role() == Role::kFollower);
}

TEST_CASE("only pre-vote keeps a member that is cut off from raising its term") {
  const bool pre_vote = GENERATE(true, false);
  RaftGroup group(3, {.pre_vote = pre_vote});
  group.elect(1);
  group.cut_off(3);
  group.tick_all(100);
  CHECK((group[3].term() == Term{2}) == pre_vote);
  CHECK(group[1].is_leader());
}

TEST_CASE("a follower that hears its leader ignores vote requests, unless the leader asked for them") {
  RaftGroup group(3);
  group.elect(1);
  group.elect(2);
  CHECK(group[1].is_leader());
  CHECK(group[3].term() == Term{2});

  RaftGroup handing_over(3);
  handing_over.elect(1);
  handing_over.send(1, {.type = MessageType::kTransferLeader, .from = {2}});
  CHECK(handing_over[2].is_leader());
}

TEST_CASE("a leader that hears no majority steps down within two election timeouts") {
  RaftGroup group(3);
  group.elect(1);
  group.cut_off(1);
  group.tick(1, 9);
  CHECK(group[1].is_leader());
  group.tick(1, 11);
  CHECK(group[1].role() == Role::kFollower);
}

TEST_CASE("entries that a deposed leader never committed are overwritten") {
  RaftGroup group(3, {.check_quorum = false});
  group.elect(1);
  group.cut_off(1);
  group.propose(1, 5);
  group.elect(2);
  group.propose(2, 1);
  group.reconnect(1);
  group.tick(2, 1);
  CHECK(group[1].log() == group[2].log());
  CHECK(group[1].commit() == group[2].commit());
}

TEST_CASE("a leader stops sending when its window to a follower is full") {
  RaftGroup group(3, {.max_in_flight = 4});
  group.elect(1);
  group.cut_off(3);
  for (int write = 0; write < 10; ++write) group.propose(1, 1);
  const raft::Progress& progress = *group[1].leadership()->progress.find({3});
  CHECK(progress.next - progress.match == 5);
  group.reconnect(3);
  group.tick(1, 1);
  CHECK(group[3].commit() == group[1].commit());
}

TEST_CASE("a follower behind the compacted log is sent a snapshot") {
  RaftGroup group(3);
  group.elect(1);
  group.cut_off(3);
  group.propose(1, 50);
  group[1].record_snapshot(group[1].applied(), nullptr);
  group[1].compact_through(group[1].applied());
  group.reconnect(3);
  group.tick(1, 1);
  CHECK(group[3].log().base() == group[1].log().last());
}

TEST_CASE("a read is answered only once a majority confirms the leader") {
  RaftGroup group(3);
  group.elect(1);
  group.send(2, {.type = MessageType::kReadIndex, .request = {7}});
  REQUIRE(group.reads().size() == 1);
  CHECK(group.reads()[0].index == group[1].commit());
  group.cut_off(1);
  group.send(1, {.type = MessageType::kReadIndex, .request = {8}});
  CHECK(group.reads().size() == 1);
}

TEST_CASE("a learner gets entries but counts for no quorum") {
  RaftGroup group(2);
  group.elect(1);
  group.change(1, {.steps = {{Change::Kind::kAddLearner, {2}}}});
  group.propose(1, 1);
  CHECK(group[2].commit() == group[1].commit());
  group.cut_off(2);
  group.propose(1, 1);
  CHECK(group[1].commit() == group[1].log().last_index());
  group.tick(2, 100);
  CHECK(group[2].role() == Role::kFollower);
}

TEST_CASE("a joint configuration needs both majorities, and an implicit one leaves by itself") {
  RaftGroup group(5);
  group.elect(1);
  const auto transition = GENERATE(Change::Transition::kJointExplicit, Change::Transition::kJointImplicit);
  group.change(1, {{{Change::Kind::kRemove, {4}}, {Change::Kind::kRemove, {5}}}, transition});
  for (const std::uint64_t member : {3U, 4U, 5U}) group.cut_off(member);
  group.propose(1, 1);
  const bool has_left = transition == Change::Transition::kJointImplicit;
  CHECK(group[1].configuration().is_joint() != has_left);
  CHECK((group[1].commit() == group[1].log().last_index()) == has_left);
}

TEST_CASE("a restarted node keeps its vote") {
  RaftGroup group(3, {.check_quorum = false});
  group.elect(1);
  group.restart(2);
  const raft::EntryId last = group[2].log().last();
  group.send(2, {.type = MessageType::kVote, .from = {3}, .term = Term{2}, .log_term = last.term, .index = last.index});
  CHECK(group[2].hard_state().vote == MemberId{1});
}

}  // namespace
}  // namespace raftsim::testing
