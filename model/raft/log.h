#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "model/base/check.h"
#include "model/raft/entry.h"

namespace raftsim::raft {

// The entries after `base`, which is the last entry that was compacted away.
class Log {
 public:
  Log() = default;
  explicit Log(EntryId base) : base_(base), last_(base) {}

  EntryId base() const { return base_; }
  EntryId last() const { return last_; }
  Index first_index() const { return base_.index + 1; }
  Index last_index() const { return last_.index; }
  std::span<const EntryRun> runs() const { return runs_; }

  // False for an index that is compacted or not yet written.
  bool knows(Index index) const { return index >= base_.index && index <= last_.index; }
  Term term_at(Index index) const { return index == base_.index ? base_.term : run_at(index)->term; }
  bool holds(EntryId id) const { return knows(id.index) && term_at(id.index) == id.term; }

  // The entries from `from` that are alike, up to `through` at most.
  EntryRun run_from(Index from, Index through) const {
    const EntryRun& run = *run_at(from);
    return run.between(from, std::min(through, run.last()));
  }

  template <typename Visitor>
  void for_each_run(Index from, Index through, Visitor visit) const {
    while (from <= through) {
      const EntryRun run = run_from(from, through);
      visit(run);
      from = run.last() + 1;
    }
  }

  // Built in place, since a copy through the stack would cost as much as the rest of an append.
  void copy_from(Index from, EntryRuns& out) const {
    for (auto run = run_at(from); run != runs_.end(); ++run) {
      EntryRun& copy = out.emplace_back();
      copy.first = std::max(run->first, from);
      copy.count = run->last() - copy.first + 1;
      copy.term = run->term;
      copy.content = run->content;
    }
  }

  // The newest entry at or before `bound.index` whose term is not above `bound.term`: the best
  // guess at where two logs agree. The term is zero where the log cannot tell.
  EntryId newest_not_above(EntryId bound) const;

  void append(const EntryRun& run) {
    SIM_CHECK(run.first == last_.index + 1);
    if (!runs_.empty() && runs_.back().term == run.term && runs_.back().content == run.content) {
      runs_.back().count += run.count;
    } else {
      runs_.push_back(run);
    }
    last_ = {run.term, run.last()};
  }

  void discard_after(Index index);
  void discard_through(Index index);

  friend bool operator==(const Log&, const Log&) = default;

 private:
  using RunIterator = std::vector<EntryRun>::const_iterator;

  RunIterator run_at(Index index) const {
    SIM_CHECK(index > base_.index && index <= last_.index);
    return index >= runs_.back().first ? runs_.end() - 1 : search(index);
  }
  RunIterator search(Index index) const;

  EntryId base_;
  EntryId last_;
  std::vector<EntryRun> runs_;
};

}  // namespace raftsim::raft
