#pragma once

#include <cstdint>

#include "model/raft/entry.h"

namespace raftsim::checks {

// Counts the terms in which two members or more stood, and none won.
class SplitVoteCounter {
 public:
  std::uint64_t count() const { return count_; }

  void on_candidate(raft::Term term) {
    if (term < term_) return;
    candidates_ = term == term_ ? candidates_ + 1 : 1;
    term_ = term;
    if (candidates_ == 2) ++count_;
  }

  void on_elected(raft::Term term) {
    if (term != term_) return;
    if (candidates_ >= 2) --count_;
    term_ = term + 1;
    candidates_ = 0;
  }

 private:
  raft::Term term_;
  int candidates_ = 0;
  std::uint64_t count_ = 0;
};

}  // namespace raftsim::checks
