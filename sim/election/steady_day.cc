#include "sim/election/steady_day.h"

#include <cmath>
#include <list>

#include "sim/election/lab.h"

namespace raftsim::election {
namespace {

// Its times, victims and lengths depend on the seed alone, so every pair of timers meets the same day.
class NoiseSource {
 public:
  using Strike = std::function<void(Slot victim, Duration length)>;

  NoiseSource(Lab& lab, const Noise& noise, std::uint64_t stream, Strike strike)
      : lab_(lab),
        noise_(noise),
        luck_(lab.world().dice().about(Purpose::kArrival, stream)),
        strike_(std::move(strike)),
        flow_(lab.world().changes()) {
    if (noise.exists()) plan_next();
  }

 private:
  Roll roll() { return luck_.roll(rolls_++); }

  void plan_next() {
    flow_.after(roll().exponential(noise_.mean_interval) + 1us, [this] {
      const Slot victim = slot_at(roll().below(lab_.members_up()));
      strike_(victim, roll().exponential(noise_.mean_length));
      plan_next();
    });
  }

  Lab& lab_;
  Noise noise_;
  Dice luck_;
  std::uint64_t rolls_ = 0;
  Strike strike_;
  engine::Flow flow_;
};

}  // namespace

SteadyDay run_steady_day(const Setup& setup, std::uint64_t seed) {
  scenario::Scenario scenario = scenario_for(setup);
  scenario.workload.write_interval = setup.write_interval.value_or(100ms);
  for (scenario::Host& host : scenario.cluster.hosts) host.flags.snapshot_count.reset();
  Lab lab(setup, scenario, seed);
  world::World& world = lab.world();

  std::list<engine::Flow> spikes_under_way;
  std::uint64_t spikes = 0;
  const NoiseSource latency(lab, setup.latency_spikes, 1, [&](Slot victim, Duration length) {
    world::LinkFault spike = lab.fault_on_links_of(victim, {++spikes});
    spike.delay = length;
    const auto end = spikes_under_way.emplace(spikes_under_way.end(), world.changes());
    end->after(length, [&, end, id = spike.id] {
      world.network().remove(id);
      spikes_under_way.erase(end);
    });
    world.network().add(std::move(spike));
  });
  const NoiseSource disk(lab, setup.fsync_tails, 2, [&](Slot victim, Duration length) {
    Instant& stalled_until = world.host(victim).disk().stalled_until;
    stalled_until = std::max(stalled_until, world.now() + length);
    world.disturb();
  });

  engine::Alarm end(world.agenda(), [&] { world.stop(); });
  end.set(kStartOfRun + 24h);
  world.run();
  const auto read = [&](scenario::Quantity metric) { return world.monitor().read(metric).value_or(0); };
  return {static_cast<std::uint64_t>(read(scenario::Quantity::kLeaderChanges)),
          Duration{std::llround(read(scenario::Quantity::kDowntime) * 1e6)}};
}

}  // namespace raftsim::election
