#include "model/raft/log.h"

namespace raftsim::raft {

Log::RunIterator Log::search(Index index) const {
  return std::ranges::upper_bound(runs_, index, {}, &EntryRun::first) - 1;
}

EntryId Log::newest_not_above(EntryId bound) const {
  Index index = bound.index;
  while (index > Index{}) {
    if (!knows(index)) return {Term{}, index};
    if (term_at(index) <= bound.term) return {term_at(index), index};
    index = (index == base_.index ? index : run_at(index)->first) - 1;
  }
  return {};
}

void Log::discard_after(Index index) {
  SIM_CHECK(index >= base_.index);
  if (index >= last_.index) return;
  while (!runs_.empty() && runs_.back().first > index) runs_.pop_back();
  if (runs_.empty()) {
    last_ = base_;
    return;
  }
  runs_.back() = runs_.back().between(runs_.back().first, index);
  last_ = {runs_.back().term, index};
}

void Log::discard_through(Index index) {
  if (index <= base_.index) return;
  const auto run = run_at(index);
  base_ = {run->term, index};
  runs_.erase(runs_.begin(), run->last() == index ? run + 1 : run);
  if (!runs_.empty()) runs_.front() = runs_.front().between(index + 1, runs_.front().last());
}

}  // namespace raftsim::raft
