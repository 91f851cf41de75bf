#include "sim/checks/raft_invariants.h"

#include <algorithm>

namespace raftsim::checks {

std::string_view describe_breach(RaftInvariant invariant) {
  switch (invariant) {
    case RaftInvariant::kOneLeaderPerTerm: return "two leaders were elected in one term";
    case RaftInvariant::kLeaderHoldsCommitted: return "a leader was elected without all committed entries";
    case RaftInvariant::kSameEntryAtEachIndex: return "two members applied different entries at one index";
  }
  return "";
}

std::optional<RaftInvariant> HistoryChecker::on_elected(const raft::Node& leader) {
  const auto place = std::ranges::lower_bound(elections_, leader.term(), {}, &Election::term);
  if (place != elections_.end() && place->term == leader.term()) return RaftInvariant::kOneLeaderPerTerm;
  // Late votes can elect a leader of a term that is already over, and that one may well be behind.
  const bool is_newest = place == elections_.end();
  elections_.insert(place, {leader.term(), leader.id()});
  const raft::EntryId committed = applied_.last();
  const bool is_complete = committed.index < leader.log().base().index || leader.log().holds(committed);
  return is_newest && !is_complete ? std::optional{RaftInvariant::kLeaderHoldsCommitted} : std::nullopt;
}

bool HistoryChecker::compare_and_extend(const raft::EntryRun& run) {
  // A history that begins at a snapshot has no earlier entries to compare.
  if (run.first > applied_.last_index() + 1) applied_ = raft::Log{{run.term, run.first - 1}};
  bool agrees = true;
  applied_.for_each_run(
      std::max(run.first, applied_.first_index()), std::min(run.last(), applied_.last_index()),
      [&](const raft::EntryRun& known) { agrees = agrees && known.term == run.term && known.content == run.content; });
  if (run.last() > applied_.last_index()) applied_.append(run.between(applied_.last_index() + 1, run.last()));
  return agrees;
}

HistoryChecker& RaftInvariants::history(etcd::HistoryId id) {
  const auto found = std::find_if(histories_.rbegin(), histories_.rend(),
                                  [&](const HistoryChecker& history) { return history.id() == id; });
  return found != histories_.rend() ? *found : histories_.emplace_back(id, histories_.size());
}

void RaftInvariants::on_started(MemberId id, bool has_forgotten_its_log) {
  if (has_forgotten_its_log && raft::contains(ever_started_, id)) assumptions_hold_ = false;
  raft::insert(ever_started_, id);
}

}  // namespace raftsim::checks
