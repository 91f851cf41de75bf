#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "model/raft/configuration.h"
#include "model/raft/entry.h"

namespace raftsim::raft {

enum class MessageType : std::uint8_t {
  kHeartbeat,
  kHeartbeatResponse,
  kAppend,
  kAppendResponse,
  kPropose,
  kSnapshot,
  kVote,
  kVoteResponse,
  kPreVote,
  kPreVoteResponse,
  kReadIndex,
  kReadIndexResponse,
  kTransferLeader,
  kTimeoutNow,
};

inline constexpr int kMessageTypeCount = static_cast<int>(MessageType::kTimeoutNow) + 1;

// The name that etcd's logs use, such as "MsgApp".
std::string_view name_of(MessageType type);

// Names a read or a proposal, so that its outcome finds the caller.
using RequestId = Id<struct RequestIdTag>;

// The application's state at a snapshot. Raft only carries it.
struct SnapshotState {
  virtual ~SnapshotState() = default;
};

struct Snapshot {
  EntryId last;
  Configuration configuration;
  std::shared_ptr<const SnapshotState> state;
};

// The fixed-size part of a message.
struct Header {
  MessageType type = MessageType::kHeartbeat;
  bool reject = false;
  bool transfer = false;  // On a vote request: the leader asked for it, so leases do not apply.
  MemberId from;
  MemberId to;
  Term term;  // Zero on proposals and reads, which any term may serve.
  Term log_term;
  Index index;
  Index commit;
  Index reject_hint;
  RequestId request;

  friend bool operator==(const Header&, const Header&) = default;
};

struct Message : Header {
  EntryRuns entries;
  std::shared_ptr<const Snapshot> snapshot;
};

}  // namespace raftsim::raft
