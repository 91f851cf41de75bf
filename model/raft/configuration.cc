#include "model/raft/configuration.h"

namespace raftsim::raft {
namespace {

void take_step(Configuration& config, const Change::Step& step) {
  for (MemberSet* set : {&config.voters, &config.learners, &config.learners_next}) erase(*set, step.member);
  switch (step.kind) {
    case Change::Kind::kAddVoter: insert(config.voters, step.member); break;
    case Change::Kind::kAddLearner:
      // Nobody is voter and learner at once, so a demotion waits for the joint phase to end.
      insert(contains(config.outgoing, step.member) ? config.learners_next : config.learners, step.member);
      break;
    case Change::Kind::kRemove: break;
  }
}

}  // namespace

void insert(MemberSet& set, MemberId id) {
  auto* const place = std::ranges::lower_bound(set, id);
  if (place == set.end() || *place != id) set.insert(place, id);
}

void erase(MemberSet& set, MemberId id) {
  auto* const place = std::ranges::lower_bound(set, id);
  if (place != set.end() && *place == id) set.erase(place);
}

MemberSet Configuration::all_voters() const {
  MemberSet all = voters;
  for (const MemberId id : outgoing) insert(all, id);
  return all;
}

std::optional<Configuration> Configuration::after(const Change& change) const {
  if (change.leaves_joint() != is_joint()) return std::nullopt;
  Configuration next = *this;
  if (change.leaves_joint()) {
    for (const MemberId id : learners_next) insert(next.learners, id);
    next.learners_next.clear();
    next.outgoing.clear();
    next.auto_leave = false;
    return next;
  }
  if (change.enters_joint()) {
    if (voters.empty()) return std::nullopt;
    next.outgoing = voters;
    next.auto_leave = change.transition != Change::Transition::kJointExplicit;
  }
  for (const Change::Step& step : change.steps) take_step(next, step);
  if (next.voters.empty()) return std::nullopt;
  return next;
}

}  // namespace raftsim::raft
