#pragma once

#include <vector>

#include "model/base/member_map.h"
#include "model/raft/message.h"
#include "model/raft/progress.h"

namespace raftsim::raft {

enum class Role : std::uint8_t { kFollower, kPreCandidate, kCandidate, kLeader };

struct Follower {};

struct Candidate {
  bool is_pre_vote = false;
  MemberSet granted;
  MemberSet rejected;
};

struct PendingRead {
  RequestId request;
  MemberId reader;
  Index index;
  MemberSet confirmed_by;
};

struct Leader {
  MemberMap<Progress> progress;         // Includes the leader, for as long as it is in the configuration.
  std::size_t members_past_commit = 0;  // While these are no majority, nothing new can commit.
  std::uint32_t ticks_since_heartbeat = 0;
  MemberId transferee;
  Index pending_change;  // No configuration change is accepted until this is applied.
  std::vector<PendingRead> reads_awaiting_quorum;
};

}  // namespace raftsim::raft
