#pragma once

#include <map>
#include <set>
#include <string_view>

#include "model/raft/entry.h"

// A log tells of each change at the moment when it happens, even while the member answers no client.
namespace raftsim::twin {

struct Configuration {
  std::set<MemberId> voters;
  std::set<MemberId> learners;

  bool contains(MemberId id) const { return voters.contains(id) || learners.contains(id); }
};

// What one run of etcd has said of itself.
struct LoggedState {
  MemberId id;
  raft::Term term;
  MemberId leader;
  bool runs_raft = false;
  bool leads = false;
  bool has_published = false;
  Configuration configuration;
  std::set<MemberId> active_peers;
};

// What all members have said together.
struct Chronicle {
  std::map<MemberId, Slot> slots;
  std::set<MemberId> removed;
  std::uint64_t elections = 0;
  raft::Term max_term;
};

// Takes one line from the zap logger. Any other line changes nothing.
void read_log_line(std::string_view line, LoggedState& state, Chronicle& chronicle);

}  // namespace raftsim::twin
