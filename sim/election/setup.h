#pragma once

#include <optional>
#include <string_view>

#include "sim/scenario/scenario.h"

namespace raftsim::election {

enum class LeaderFault : std::uint8_t { kKill, kStop, kIsolate, kStall };
std::string_view name_of(LeaderFault fault);

// A disturbance that comes at random times, on a random member. Its length is exponential.
struct Noise {
  Duration mean_length{};
  Duration mean_interval = 10min;

  bool exists() const { return mean_length > Duration{}; }
};

// One point of a sweep.
struct Setup {
  Version version{3, 5, kLatestPatch};
  std::size_t members = 3;
  std::size_t down = 0;  // Before the trial, and throughout it.
  Duration heartbeat_interval = 100ms;
  Duration election_timeout = 1s;
  std::optional<bool> pre_vote;
  Duration rtt = 1ms;
  std::optional<Duration> jitter;
  Probability loss;
  Duration fsync = 2ms;
  LeaderFault fault = LeaderFault::kKill;
  std::optional<Duration> write_interval;  // During trials. Writes reset the followers' timers too.
  Noise latency_spikes;
  Noise fsync_tails;

  etcd::Flags flags() const;
  bool has_pre_vote() const { return etcd::Settings(version, flags()).pre_vote; }
  Duration effective_jitter() const { return jitter.value_or(rtt / 5); }
  // Why no trial could be run with it, if so.
  std::optional<std::string> objection() const;
};

scenario::Scenario scenario_for(const Setup& setup);

}  // namespace raftsim::election
