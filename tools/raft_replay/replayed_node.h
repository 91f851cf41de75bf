#pragma once

#include <optional>

#include "tools/raft_replay/recording.h"

namespace raftsim::replay {

// A Raft node under the host that the recordings were made with: a disk, and `ready` cycles.
class ReplayedNode {
 public:
  ReplayedNode(MemberId id, const raft::Options& options, Codec& codec);

  // Makes the call on this line. Returns the outputs, under the names that the line gives them.
  Json call(const Json& line);

 private:
  bool dispatch(const Json& line, Json& result);
  bool submit(raft::MessageType type, const Json& line);
  void bootstrap(const Json& voters);
  void restart();
  void compact(raft::Index snapshot_index, raft::Index discard_through);
  void run_ready_cycle(Json& result);
  void persist(Json& result);
  std::vector<raft::Message> collect_messages(Json& result);

  MemberId id_;
  raft::Options options_;
  Codec& codec_;
  raft::DurableState disk_;
  raft::Node node_;
  raft::Effects effects_;
  bool founding_entries_unreported_ = false;
};

}  // namespace raftsim::replay
