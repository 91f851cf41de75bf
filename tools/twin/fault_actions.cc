#include <algorithm>
#include "sim/stage/network_actions.h"

#include "tools/twin/errand.h"

namespace raftsim::twin {
namespace {

using scenario::Action;
using scenario::Slots;
using Act = std::function<bool(Member&)>;

// It is enough that it changes something for one of the members.
bool affects_any(Errand& errand, const Slots& members, const Act& act, const char* otherwise) {
  bool affected = false;
  for (const Slot slot : members) affected = act(errand.cluster.member(slot)) || affected;
  if (!affected) errand.finish(runbook::no_effect(otherwise));
  return affected;
}

void when_no_target(Errand& errand, bool (Member::*is_busy)() const, Errand::Continuation then) {
  errand.flow.when(
      [&errand, is_busy] {
        return std::ranges::none_of(errand.order.targets,
                                    [&](Slot slot) { return (errand.cluster.member(slot).*is_busy)(); });
      },
      std::move(then));
}

void start(Errand& errand) {
  const auto start_member = [&](Member& member) { return member.start(errand.order.step.flags); };
  if (affects_any(errand, errand.order.targets, start_member, "it is already running, or its node is off"))
    errand.succeed();
}

void end_processes(Errand& errand, const Act& end) {
  if (affects_any(errand, errand.order.targets, end, "it is not running"))
    when_no_target(errand, &Member::is_alive, [&errand] { errand.succeed(); });
}

void restart(Errand& errand) {
  for (const Slot slot : errand.order.targets) errand.cluster.member(slot).stop();
  when_no_target(errand, &Member::is_alive, [&errand] { start(errand); });
}

void set_paused(Errand& errand, bool pauses) {
  if (affects_any(
          errand, errand.order.targets, [&](Member& member) { return member.set_paused(pauses); },
          pauses ? "it is not running, or is already paused" : "it is not paused"))
    errand.succeed();
}

void edit_targets(Errand& errand, const std::function<void(Member&)>& edit) {
  for (const Slot slot : errand.order.targets) edit(errand.cluster.member(slot));
  errand.succeed();
}

Slots all_on_nodes(const Errand& errand) {
  Slots members;
  for (const Slot target : errand.order.targets) {
    for (const Slot slot : errand.plan().on_node_of(target)) members.push_back(slot);
  }
  return members;
}

// Nothing restarts a bare process, so whoever took its node away for a while brings it back.
void restart_bare_processes(Errand& errand) {
  if (errand.plan().platform != scenario::Platform::kProcess) return;
  for (const Slot slot : all_on_nodes(errand)) {
    if (errand.cluster.member(slot).is_enrolled()) errand.cluster.member(slot).start();
  }
}

}  // namespace

void act_on_process(Errand& errand) {
  const scenario::Step& step = errand.order.step;
  if (errand.order.undoes) return step.action == Action::kPause ? set_paused(errand, false) : start(errand);
  switch (step.action) {
    case Action::kStop: return end_processes(errand, &Member::stop);
    case Action::kKill: return end_processes(errand, &Member::kill);
    case Action::kRestart: return restart(errand);
    case Action::kPause: return set_paused(errand, true);
    case Action::kResume: return set_paused(errand, false);
    default: break;
  }
  // An event may stand for a disk that fails, so it needs no access to the node.
  if (errand.order.actor == checks::Actor::kPolicy && !errand.reaches_targets()) return;
  switch (step.action) {
    case Action::kWipe: return edit_targets(errand, &Member::wipe);
    case Action::kSetFlags: return edit_targets(errand, [&](Member& member) { member.edit_flags(step.flags); });
    default: return start(errand);
  }
}

void act_on_node(Errand& errand) {
  if (errand.order.step.action == Action::kReplaceNode) {
    for (const Slot slot : all_on_nodes(errand)) errand.cluster.member(slot).replace_node();
    return when_no_target(errand, &Member::is_booting, [&errand] { errand.succeed(); });
  }
  if (errand.order.step.action == Action::kPowerOff && !errand.order.undoes) {
    if (affects_any(errand, all_on_nodes(errand), &Member::power_off, "it is already off")) errand.succeed();
    return;
  }
  if (!affects_any(errand, all_on_nodes(errand), &Member::power_on, "it is already on")) return;
  when_no_target(errand, &Member::is_booting, [&errand] {
    if (errand.order.undoes) restart_bare_processes(errand);
    errand.succeed();
  });
}

void act_on_network(Errand& errand) {
  Network& network = errand.cluster.site().network;
  if (errand.order.undoes) {
    network.remove({errand.order.serial});
  } else if (errand.order.step.action == Action::kHeal) {
    for (const Slot member : errand.order.targets) network.heal(member);
  } else {
    network.add(stage::fault_for(errand.order, errand.cluster.all_slots()));
  }
  errand.succeed();
}

}  // namespace raftsim::twin
