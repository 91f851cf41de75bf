#pragma once

#include <span>
#include <vector>

#include "model/etcd/command.h"
#include "model/etcd/error.h"
#include "model/raft/configuration.h"

namespace raftsim::etcd {

struct Member {
  MemberId id;
  Slot slot;
  bool is_learner = false;
  bool has_started = false;  // It has published its name once. It stays started while it is down.

  friend bool operator==(const Member&, const Member&) = default;
};

// The replicated member table, and the ids that may never come back.
class Membership {
 public:
  // Ascending by id.
  std::span<const Member> members() const { return members_; }
  const Member* find(MemberId id) const;
  const Member* find(Slot slot) const;
  bool was_removed(MemberId id) const { return raft::contains(removed_, id); }
  std::size_t voter_count() const { return members_.size() - learner_count(); }
  std::size_t learner_count() const;

  // Every member checks again when it applies. A command that fails changes nothing.
  Error apply(const MemberCommand& command, std::uint64_t max_learners);

  friend bool operator==(const Membership&, const Membership&) = default;

 private:
  Error add(const MemberCommand& command, std::uint64_t max_learners);

  std::vector<Member> members_;
  raft::MemberSet removed_;
};

}  // namespace raftsim::etcd
