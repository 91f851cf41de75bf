#include "model/etcd/membership.h"

#include <algorithm>

namespace raftsim::etcd {

const Member* Membership::find(MemberId id) const {
  const auto found = std::ranges::lower_bound(members_, id, {}, &Member::id);
  return found != members_.end() && found->id == id ? &*found : nullptr;
}

const Member* Membership::find(Slot slot) const {
  const auto found = std::ranges::find(members_, slot, &Member::slot);
  return found != members_.end() ? &*found : nullptr;
}

std::size_t Membership::learner_count() const {
  return static_cast<std::size_t>(std::ranges::count(members_, true, &Member::is_learner));
}

Error Membership::apply(const MemberCommand& command, std::uint64_t max_learners) {
  if (was_removed(command.member)) return Error::kMemberNotFound;
  if (command.adds()) return add(command, max_learners);

  const auto member = std::ranges::find(members_, command.member, &Member::id);
  if (member == members_.end()) return Error::kMemberNotFound;
  if (command.operation == Operation::kPublish) {
    member->has_started = true;
  } else if (command.operation == Operation::kPromote) {
    if (!member->is_learner) return Error::kNotLearner;
    member->is_learner = false;
  } else if (command.operation == Operation::kRemove) {
    members_.erase(member);
    raft::insert(removed_, command.member);
  } else if (command.operation == Operation::kUpdate) {
    const Member* holder = find(command.slot);
    if (holder != nullptr && holder->id != command.member) return Error::kUrlExists;
    member->slot = command.slot;
  }
  return Error::kNone;
}

Error Membership::add(const MemberCommand& command, std::uint64_t max_learners) {
  const bool is_learner = command.operation == Operation::kAddLearner;
  if (find(command.member) != nullptr) return Error::kIdExists;
  if (find(command.slot) != nullptr) return Error::kUrlExists;
  if (is_learner && learner_count() >= max_learners) return Error::kTooManyLearners;
  members_.insert(std::ranges::lower_bound(members_, command.member, {}, &Member::id),
                  {command.member, command.slot, is_learner});
  return Error::kNone;
}

}  // namespace raftsim::etcd
