#include "tools/twin/cluster.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "model/raft/configuration.h"
#include "sim/platform/founding.h"
#include "sim/report/table.h"

namespace raftsim::twin {
namespace {

constexpr Duration kLongestFounding = 60s;

}  // namespace

Cluster::Cluster(const scenario::Scenario& scenario, const Binaries& binaries, EventLoop& loop, engine::Signal& changes)
    : network_(scenario), site_{scenario, binaries, loop, changes, network_} {
  const std::vector<platform::Founder> founders = platform::found_cluster(scenario);
  for (std::size_t slot = 0; slot < scenario.cluster.slot_count(); ++slot) {
    const etcd::Flags& founding_flags = founders[std::min(slot, founders.size() - 1)].flags;
    members_.emplace_back(site_, slot_at(slot), scenario.cluster.hosts[slot].flags.overridden_by(founding_flags));
  }
}

void Cluster::found() {
  const auto first = members_.begin();
  const auto last = first + static_cast<std::ptrdiff_t>(site_.scenario.cluster.founders);
  std::for_each(first, last,
                [](Member& founder) { founder.start({.initial_cluster_state = etcd::ClusterState::kNew}); });
  site_.loop.run_until(
      [&] {
        return std::all_of(first, last,
                           [](const Member& founder) { return founder.is_active() || founder.exit_code(); });
      },
      kLongestFounding);
  if (const auto failed = std::find_if_not(first, last, std::mem_fn(&Member::is_active)); failed != last) {
    cannot_run(fmt::format("etcd did not start as {}; its last words were: {}",
                           site_.scenario.cluster.name(failed->slot()), report::printable(failed->last_line())));
  }
  network_.bring_up();
  site_.loop.start_clock();
}

scenario::Slots Cluster::all_slots() const {
  scenario::Slots slots(members_.size());
  std::ranges::transform(members_, slots.begin(), &Member::slot);
  return slots;
}

bool Cluster::are_in_touch(const Member& one, const Member& other) const {
  if (!one.is_active() || !other.is_active()) return false;
  return &one == &other ||
         (!stalled_links_.contains({one.slot(), other.slot()}) && one.state().active_peers.contains(other.state().id) &&
          other.state().active_peers.contains(one.state().id));
}

bool Cluster::follows(const Member& member, const Member& leader) const {
  return are_in_touch(member, leader) && (&member == &leader || (member.state().leader == leader.state().id &&
                                                                 member.state().term == leader.state().term));
}

bool Cluster::has_quorum(const Member& leader) const {
  const std::set<MemberId>& voters = leader.state().configuration.voters;
  const auto following = std::ranges::count_if(
      members_, [&](const Member& member) { return voters.contains(member.state().id) && follows(member, leader); });
  return leader.is_leader() && static_cast<std::size_t>(following) >= raft::majority_of(voters.size());
}

const Member* Cluster::working_leader_of(const Member& member) const {
  const auto found = std::ranges::find_if(
      members_, [&](const Member& leader) { return follows(member, leader) && has_quorum(leader); });
  return found != members_.end() ? &*found : nullptr;
}

const Member* Cluster::leader() const {
  const Member& best = *std::ranges::max_element(members_, {}, [&](const Member& member) {
    return std::tuple{member.is_leader(), has_quorum(member), member.history(), member.state().term};
  });
  return best.is_leader() ? &best : nullptr;
}

MemberId Cluster::id_in(const Configuration& configuration, Slot slot) const {
  for (const auto& [id, place] : site_.chronicle.slots) {
    if (place == slot && configuration.contains(id)) return id;
  }
  return {};
}

// etcd 3.5 never notices a silent cut, and its streams stay stalled for a while after the heal. So a link
// that was cut counts again only once its streams move, its ends agree on a leader, or they must connect anew.
void Cluster::review_links() {
  for (const Member& one : members_) {
    for (const Member& other : members_) {
      if (&one == &other) continue;
      const LoggedState& near = one.state();
      const LoggedState& far = other.state();
      const bool share_leader = near.leader && near.leader == far.leader && near.term == far.term;
      const bool must_reconnect = !near.active_peers.contains(far.id) || !far.active_peers.contains(near.id);
      if (!network_.connects(one.slot(), other.slot())) {
        stalled_links_.emplace(one.slot(), other.slot());
      } else if (share_leader || must_reconnect || !network_.awaits_retransmission(one.slot(), other.slot())) {
        stalled_links_.erase({one.slot(), other.slot()});
      }
    }
  }
}

void Cluster::review_configuration() {
  for (Member& member : members_) {
    if (const Member* leader = working_leader_of(member)) member.share_history_of(*leader);
  }
  const Member& newest = *std::ranges::max_element(members_, {}, [&](const Member& member) {
    return std::tuple{member.state().runs_raft, member.state().has_published, member.history(), has_quorum(member),
                      member.vitals().value_or(Vitals{}).applied};
  });
  if (newest.state().runs_raft && !newest.state().configuration.voters.empty())
    configuration_ = newest.state().configuration;
}

int Cluster::voters_in_touch_with(const Member& hub) const {
  if (!configuration_.voters.contains(hub.state().id)) return 0;
  return static_cast<int>(std::ranges::count_if(members_, [&](const Member& member) {
    return configuration_.voters.contains(member.state().id) && are_in_touch(hub, member);
  }));
}

void Cluster::review() {
  review_links();
  review_configuration();
  int in_touch = 0;
  for (const Member& hub : members_) in_touch = std::max(in_touch, voters_in_touch_with(hub));
  fault_tolerance_ = in_touch - static_cast<int>(raft::majority_of(configuration_.voters.size()));
}

}  // namespace raftsim::twin
