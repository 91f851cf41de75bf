#include "sim/stage/errand.h"

namespace raftsim::stage {
namespace {

using checks::Occurrence;
using scenario::Action;
using scenario::Platform;
using scenario::Slots;
using Continuation = Errand::Continuation;

constexpr Duration kEvictionRetry = 5s;
constexpr Duration kPreemptionNotice = 30s;

// One member stands for each node.
Slots one_per_node(const Errand& errand) {
  Slots nodes;
  for (const Slot member : errand.order.targets) {
    const Slot first = errand.cluster().on_node_of(member).front();
    if (std::ranges::count(nodes, first) == 0) nodes.push_back(first);
  }
  return nodes;
}

Slots all_on_nodes(const Errand& errand) {
  Slots members;
  for (const Slot node : one_per_node(errand)) {
    for (const Slot member : errand.cluster().on_node_of(node)) members.push_back(member);
  }
  return members;
}

void when_booted(Errand& errand, const Slots& members, Continuation then) {
  errand.flow.when(
      [&errand, members] {
        return std::ranges::none_of(members, [&](Slot member) { return errand.deployment.is_booting(member); });
      },
      std::move(then));
}

// Nothing restarts a bare process, so whoever took its node away for a while brings it back.
void restart_bare_processes(Errand& errand, const Slots& members) {
  if (errand.cluster().platform != Platform::kProcess) return;
  for (const Slot member : members) {
    if (errand.world.host(member).is_powered() && errand.deployment.is_enrolled(member))
      errand.deployment.member(member).start();
  }
}

void power_on(Errand& errand) {
  const auto boot = [&](Slot member) {
    return errand.deployment.power_on(member, errand.cluster().timings.node_boot, false);
  };
  if (!errand.affects_any_target(boot, "it is already on")) return;
  when_booted(errand, errand.order.targets, [&errand] {
    if (errand.order.undoes) restart_bare_processes(errand, all_on_nodes(errand));
    errand.succeed();
  });
}

// kubectl asks again every five seconds. Here it waits for the budget to change instead, on the same beat.
void evict(Errand& errand, Slots pods, Instant began, Instant limit, const Continuation& then) {
  if (pods.empty()) return then();
  const Slot member = pods.front();
  platform::Pod& pod = *errand.deployment.pod(member);
  const auto is_allowed = [&errand, member] { return errand.deployment.stateful_set().budget_allows_evicting(member); };
  const auto note = [&](Occurrence::Kind kind) { errand.world.monitor().record({.kind = kind, .member = member}); };
  if (!is_allowed() && errand.world.now() < limit) {
    if (errand.world.now() == began) note(Occurrence::Kind::kEvictionBlocked);
    errand.flow.when(is_allowed, limit, [=, &errand] {
      const Instant retry = next_on_grid(began + kEvictionRetry, kEvictionRetry, errand.world.now());
      errand.flow.at(std::min(retry, limit), [=, &errand] { evict(errand, pods, began, limit, then); });
    });
    return;
  }
  if (!is_allowed()) note(Occurrence::Kind::kEvictionForced);
  pod.remove();
  pods.erase(pods.begin());
  errand.flow.when([&pod] { return !pod.is_stopping(); },
                   [=, &errand] { evict(errand, pods, errand.world.now(), limit, then); });
}

// Static pods and bare processes are not evicted.
void drain_node(Errand& errand, Slot node, Instant limit, const Continuation& then) {
  if (errand.cluster().platform != Platform::kBitnami) return then();
  const Slots pods = errand.cluster().on_node_of(node);
  for (const Slot member : pods) errand.deployment.pod(member)->set_cordoned(true);
  evict(errand, pods, errand.world.now(), limit, then);
}

void uncordon(Errand& errand) {
  for (const Slot member : all_on_nodes(errand)) errand.deployment.pod(member)->set_cordoned(false);
  errand.succeed();
}

void shut_down_and_replace(Errand& errand, const Slots& members, std::optional<Duration> grace, Continuation then) {
  for (const Slot member : members) errand.deployment.member(member).shut_down(grace);
  const auto are_down = [&errand, members] {
    return std::ranges::all_of(members, [&](Slot member) { return errand.deployment.member(member).is_down(); });
  };
  errand.flow.when(are_down, grace ? errand.world.now() + kPreemptionNotice : kNever,
                   [&errand, members, then = std::move(then)] {
                     for (const Slot member : members) errand.deployment.power_off(member);
                     for (const Slot member : members)
                       errand.deployment.power_on(member, errand.cluster().timings.node_replacement, true);
                     when_booted(errand, members, [&errand, members, then] {
                       restart_bare_processes(errand, members);
                       then();
                     });
                   });
}

// With no budget to pace it, the next node is taken once this one's members serve, or the limit passes.
void await_service(Errand& errand, const Slots& members, Continuation then) {
  if (errand.cluster().platform == Platform::kBitnami) return then();
  const auto are_back = [&errand, members] {
    return std::ranges::all_of(members, [&](Slot member) {
      const platform::Supervisor& supervisor = errand.deployment.member(member);
      return supervisor.is_ready() || (supervisor.is_down() && !supervisor.will_restart());
    });
  };
  errand.flow.when(are_back, errand.world.now() + errand.cluster().timings.drain_limit, std::move(then));
}

void recycle(Errand& errand) {
  errand.for_each_in_turn(one_per_node(errand), [&errand](Slot node, const Continuation& next) {
    drain_node(errand, node, errand.world.now() + errand.cluster().timings.drain_limit, [&errand, node, next] {
      const Slots members = errand.cluster().on_node_of(node);
      shut_down_and_replace(errand, members, std::nullopt,
                            [&errand, members, next] { await_service(errand, members, next); });
    });
  });
}

void replace_with_empty_nodes(Errand& errand) {
  const Slots members = all_on_nodes(errand);
  for (const Slot member : members) errand.deployment.power_off(member);
  for (const Slot member : members) {
    errand.deployment.member(member).stop();
    errand.deployment.member(member).wipe();
    if (platform::Pod* pod = errand.deployment.pod(member)) pod->discard_volume();
    errand.world.host(member).disk() = {errand.world.scenario().fsync};
    errand.world.network().heal(member);
    errand.deployment.power_on(member, errand.cluster().timings.node_replacement, true);
  }
  when_booted(errand, members, [&errand] { errand.succeed(); });
}

void change_disks(Errand& errand) {
  const scenario::Step& step = errand.order.step;
  for (const Slot member : errand.order.targets) {
    world::Disk& disk = errand.world.host(member).disk();
    if (step.action == Action::kSlowDisk) {
      disk.fsync = errand.order.undoes ? errand.world.scenario().fsync : step.span;
    } else if (!errand.order.undoes) {
      disk.stalled_until = std::max(disk.stalled_until, errand.world.now() + step.undo_after.value());
    }
  }
  errand.world.disturb();
  errand.succeed();
}

}  // namespace

void act_on_node(Errand& errand) {
  const bool undoes = errand.order.undoes;
  switch (errand.order.step.action) {
    case Action::kPowerOff:
      if (undoes) return power_on(errand);
      if (errand.affects_any_target([&](Slot member) { return errand.deployment.power_off(member); },
                                    "it is already off"))
        errand.succeed();
      return;
    case Action::kPowerOn: return power_on(errand);
    case Action::kDrain:
      if (undoes) return uncordon(errand);
      return errand.for_each_in_turn(one_per_node(errand), [&errand](Slot node, const Continuation& next) {
        drain_node(errand, node, kNever, next);
      });
    case Action::kUncordon: return uncordon(errand);
    case Action::kRecycle: return recycle(errand);
    case Action::kPreempt:
      return shut_down_and_replace(errand, all_on_nodes(errand), errand.cluster().timings.preemption_grace,
                                   [&errand] { errand.succeed(); });
    case Action::kReplaceNode: return replace_with_empty_nodes(errand);
    default: return change_disks(errand);
  }
}

}  // namespace raftsim::stage
