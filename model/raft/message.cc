#include "model/raft/message.h"

#include <array>

namespace raftsim::raft {

std::string_view name_of(MessageType type) {
  static constexpr std::array<std::string_view, kMessageTypeCount> kNames = {
      "MsgHeartbeat",      "MsgHeartbeatResp", "MsgApp",     "MsgAppResp",     "MsgProp",      "MsgSnap",
      "MsgVote",           "MsgVoteResp",      "MsgPreVote", "MsgPreVoteResp", "MsgReadIndex", "MsgReadIndexResp",
      "MsgTransferLeader", "MsgTimeoutNow"};
  return kNames.at(static_cast<std::size_t>(type));
}

}  // namespace raftsim::raft
