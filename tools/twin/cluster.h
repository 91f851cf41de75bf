#pragma once

#include <deque>
#include <set>
#include <utility>

#include "tools/twin/member.h"

namespace raftsim::twin {

// The real members, and the state of the whole as it is read off them. The terms mean what they do in
// world::Status.
class Cluster {
 public:
  Cluster(const scenario::Scenario& scenario, const Binaries& binaries, EventLoop& loop, engine::Signal& changes);

  // Starts the founders, and connects them once they all run. That is the start of the run.
  void found();
  void review();

  Site& site() { return site_; }
  std::deque<Member>& members() { return members_; }
  const std::deque<Member>& members() const { return members_; }
  Member& member(Slot slot) { return members_[slot.value]; }
  scenario::Slots all_slots() const;

  const Member* leader() const;
  bool has_quorum(const Member& leader) const;
  bool follows(const Member& member, const Member& leader) const;
  const Member* working_leader_of(const Member& member) const;

  const Configuration& configuration() const { return configuration_; }
  // None if the configuration does not list the slot.
  MemberId id_in(const Configuration& configuration, Slot slot) const;
  int fault_tolerance() const { return fault_tolerance_; }

 private:
  bool are_in_touch(const Member& one, const Member& other) const;
  int voters_in_touch_with(const Member& hub) const;
  void review_links();
  void review_configuration();

  Network network_;
  Site site_;
  std::deque<Member> members_;
  std::set<std::pair<Slot, Slot>> stalled_links_;  // Both ways round.
  Configuration configuration_;
  int fault_tolerance_ = -1;
};

}  // namespace raftsim::twin
