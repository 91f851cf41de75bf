#pragma once

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <cstdint>
#include <optional>

#include "model/base/ids.h"

namespace raftsim::raft {

// Ascending, without repeats.
using MemberSet = absl::InlinedVector<MemberId, 5>;

inline bool contains(const MemberSet& set, MemberId id) { return std::ranges::binary_search(set, id); }
void insert(MemberSet& set, MemberId id);
void erase(MemberSet& set, MemberId id);

constexpr std::size_t majority_of(std::size_t voters) { return voters / 2 + 1; }

struct Change {
  enum class Kind : std::uint8_t { kAddVoter, kAddLearner, kRemove };
  enum class Transition : std::uint8_t { kAutomatic, kJointImplicit, kJointExplicit };
  struct Step {
    Kind kind;
    MemberId member;

    friend bool operator==(const Step&, const Step&) = default;
  };

  absl::InlinedVector<Step, 1> steps;
  Transition transition = Transition::kAutomatic;

  bool leaves_joint() const { return steps.empty() && transition == Transition::kAutomatic; }
  bool enters_joint() const { return steps.size() > 1 || transition != Transition::kAutomatic; }
  friend bool operator==(const Change&, const Change&) = default;
};

// Who votes and who only listens. While `outgoing` is filled, decisions need both majorities.
struct Configuration {
  MemberSet voters;
  MemberSet outgoing;
  MemberSet learners;
  MemberSet learners_next;  // Outgoing voters that become learners when the joint phase ends.
  bool auto_leave = false;

  bool is_joint() const { return !outgoing.empty(); }
  bool is_voter(MemberId id) const { return contains(voters, id) || contains(outgoing, id); }
  bool includes(MemberId id) const { return is_voter(id) || contains(learners, id); }
  MemberSet all_voters() const;

  template <typename Predicate>
  bool has_quorum(Predicate agrees) const {
    const auto carried = [&](const MemberSet& half) {
      return half.empty() || static_cast<std::size_t>(std::ranges::count_if(half, agrees)) >= majority_of(half.size());
    };
    return carried(voters) && carried(outgoing);
  }

  // Empty if the change is not legal from here, or would leave no voter.
  std::optional<Configuration> after(const Change& change) const;

  friend bool operator==(const Configuration&, const Configuration&) = default;
};

}  // namespace raftsim::raft
