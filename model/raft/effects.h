#pragma once

#include <vector>

#include "model/base/pool.h"
#include "model/raft/message.h"

namespace raftsim::raft {

// Something out of the ordinary that a node did. Steady replication yields none.
struct Notice {
  enum class Kind : std::uint8_t {
    kBecameFollower,
    kBecamePreCandidate,
    kBecameCandidate,
    kBecameLeader,
    kStartedElection,
    kRequestedVote,
    kCountedVote,
    kGrantedVote,
    kRejectedVote,
    kIgnoredVoteInLease,
    kSawHigherTerm,
    kLostQuorum,
    kLeaderChanged,
    kStartedTransfer,
    kToldToCampaign,
    kIgnoredChange,
    kRejectedAppend,
    kRestoredSnapshot,
    kCommitOutOfRange,  // Fatal: the leader remembers entries that this log has lost.
  };

  Kind kind;
  HardState state;  // The node's own, at that moment.
  EntryId last;
  MemberId leader;
  std::uint32_t lease_ticks_left = 0;
  Header message;  // The one that caused it, if any.
};

struct FinishedRead {
  RequestId request;
  Index index;  // The read may be served once this is applied.
};

// What a call on a node asks of its host. The host empties the lists and recycles the messages.
class Effects {
 public:
  std::vector<Message*> send_now;
  // These vouch for the log or the vote, so they wait for the disk. Some are to the node itself.
  std::vector<Message*> send_after_sync;
  std::vector<FinishedRead> reads;
  std::vector<Notice> notices;

  Message& make(const Header& header) {
    Message& message = pool_.take();
    static_cast<Header&>(message) = header;
    return message;
  }

  void recycle(Message& message) {
    while (!message.entries.empty()) message.entries.pop_back();  // `clear` would also free its memory.
    if (message.snapshot) message.snapshot.reset();
    pool_.give_back(message);
  }

 private:
  Pool<Message> pool_;
};

}  // namespace raftsim::raft
