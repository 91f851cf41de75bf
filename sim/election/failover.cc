#include "sim/election/failover.h"

#include "sim/election/lab.h"

namespace raftsim::election {
namespace {

using world::Replica;

constexpr int kPatienceInTimeouts = 200;
constexpr world::FaultId kIsolation{1};

class TrialSeries {
 public:
  TrialSeries(const Setup& setup, const scenario::Scenario& scenario, std::size_t count, std::uint64_t seed)
      : setup_(setup),
        count_(count),
        lab_(setup, scenario, seed),
        world_(lab_.world()),
        flow_(world_.changes()),
        write_(world_),
        give_up_(world_.agenda(), [this] { world_.stop(); }) {
    trials_.reserve(count);
  }

  std::vector<Trial> run() {
    begin_trial();
    world_.run();
    return std::move(trials_);
  }

 private:
  void begin_trial() {
    if (trials_.size() == count_) return world_.stop();
    give_up_.set_in(kPatienceInTimeouts * setup_.election_timeout + 10min);
    await_calm();
  }

  bool is_settled() const {
    if (world_.running().size() != lab_.members_up() || !std::ranges::all_of(world_.running(), &Replica::is_serving))
      return false;
    const Replica* leader = world_.status().leader();
    return leader != nullptr && std::ranges::all_of(world_.running(), [&](const Replica* replica) {
             return world_.status().follows(*replica, *leader);
           });
  }

  // Long enough for a heartbeat to be the last that each follower heard, and then at a random phase
  // of the heartbeat or, where it matters, of the leader's quorum check.
  void await_calm() {
    flow_.when([this] { return is_settled(); },
               [this] {
                 const Duration cycle =
                     setup_.fault == LeaderFault::kIsolate ? setup_.election_timeout : setup_.heartbeat_interval;
                 const Duration phase =
                     world_.dice().about(Purpose::kArrival, 0).roll(world_.now()).between({}, cycle - 1us);
                 flow_.after(setup_.heartbeat_interval + 50ms + 4 * setup_.rtt + phase,
                             [this] { is_settled() ? hit_leader() : await_calm(); });
               });
  }

  void hit_leader() {
    const Replica& leader = *world_.status().leader();
    victim_ = leader.slot();
    old_term_ = leader.raft().term();
    hit_at_ = world_.now();
    splits_before_ = world_.monitor().split_votes();
    trial_ = {};
    inflict_fault();
    flow_.when([this] { return successor() != nullptr; },
               [this] {
                 trial_.new_leader = world_.now() - hit_at_;
                 trial_.terms_used = static_cast<std::uint32_t>(successor()->raft().term() - old_term_);
                 trial_.split_votes = static_cast<std::uint32_t>(world_.monitor().split_votes() - splits_before_);
                 write_to_successor();
               });
  }

  void inflict_fault() {
    world::Process& host = world_.host(victim_);
    switch (setup_.fault) {
      case LeaderFault::kKill: return host.kill();
      case LeaderFault::kStop: return host.terminate();
      case LeaderFault::kIsolate: {
        world::LinkFault cut = lab_.fault_on_links_of(victim_, kIsolation);
        cut.cuts = true;
        world_.network().add(std::move(cut));
        step_down_.emplace(world_.changes());
        return step_down_->when([&host] { return !host.replica()->raft().is_leader(); },
                                [this] {
                                  trial_.step_down = world_.now() - hit_at_;
                                  world_.notify();
                                });
      }
      case LeaderFault::kStall:
        // A stalled disk holds the leader up only from its next write on.
        host.disk().stalled_until = give_up_.due();
        world_.disturb();
        host.replica()->propose(etcd::write_content({}), 1, world::Ticket::for_workload(victim_, world_.now()));
    }
  }

  const Replica* successor() const {
    const auto found = std::ranges::find_if(world_.running(), [&](const Replica* replica) {
      return replica->raft().is_leader() && replica->raft().term() > old_term_;
    });
    return found != world_.running().end() ? *found : nullptr;
  }

  void write_to_successor() {
    const world::CallPlan put{.request = {world::Request::Kind::kPut},
                              .endpoints = {successor()->slot()},
                              .start_time = {},
                              .timeout = setup_.election_timeout};
    write_.start(put, [this](const world::Reply& reply) {
      if (!reply.ok()) return flow_.when([this] { return successor() != nullptr; }, [this] { write_to_successor(); });
      trial_.first_write = world_.now() - hit_at_;
      if (!step_down_) return restart_victim();
      flow_.when([this] { return !step_down_->is_waiting(); }, [this] { restart_victim(); });
    });
  }

  void restart_victim() {
    trials_.push_back(trial_);
    world::Process& host = world_.host(victim_);
    host.disk().stalled_until = {};
    if (!host.is_alive()) return relaunch_victim();
    step_down_.reset();
    host.kill();
    if (setup_.fault == LeaderFault::kIsolate) world_.network().remove(kIsolation);
    flow_.when([&host] { return !host.is_alive(); }, [this] { relaunch_victim(); });
  }

  // After a random part of a tick, so that its ticks do not keep their phase to the others'.
  void relaunch_victim() {
    const Roll roll = world_.dice().about(Purpose::kLaunchTime, kMaxSlots).roll(world_.now());
    flow_.after(roll.between({}, setup_.heartbeat_interval - 1us), [this] {
      lab_.relaunch(victim_);
      begin_trial();
    });
  }

  const Setup& setup_;
  std::size_t count_;
  Lab lab_;
  world::World& world_;
  engine::Flow flow_;
  std::optional<engine::Flow> step_down_;
  world::Call write_;
  engine::Alarm give_up_;
  std::vector<Trial> trials_;

  Trial trial_;
  Slot victim_;
  raft::Term old_term_;
  Instant hit_at_;
  std::uint64_t splits_before_ = 0;
};

}  // namespace

std::vector<Trial> run_failover_trials(const Setup& setup, std::size_t count, std::uint64_t seed) {
  const scenario::Scenario scenario = scenario_for(setup);
  return TrialSeries(setup, scenario, count, seed).run();
}

}  // namespace raftsim::election
