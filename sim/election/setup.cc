#include "sim/election/setup.h"

#include <fmt/core.h>

#include <array>

#include "model/raft/configuration.h"

namespace raftsim::election {

std::string_view name_of(LeaderFault fault) {
  constexpr std::array<std::string_view, 4> kNames = {"kill", "stop", "isolate", "stall"};
  return kNames.at(static_cast<std::size_t>(fault));
}

etcd::Flags Setup::flags() const {
  // Frequent snapshots keep each restart's replay short. They have no bearing on an election.
  return {.heartbeat_interval = heartbeat_interval,
          .election_timeout = election_timeout,
          .pre_vote = pre_vote,
          .snapshot_count = 16};
}

std::optional<std::string> Setup::objection() const {
  if (down + 1 + raft::majority_of(members) > members) {
    return fmt::format("with {} of {} members down and the leader gone, no quorum is left to elect another", down,
                       members);
  }
  if (effective_jitter() > rtt / 2) return "jitter is taken from a one-way trip, so it cannot exceed half of --rtt";
  if (const auto refusal = etcd::refusal_of(version, flags())) return "etcd refuses these timers: " + *refusal;
  return std::nullopt;
}

scenario::Scenario scenario_for(const Setup& setup) {
  scenario::Scenario scenario;
  scenario::Cluster& cluster = scenario.cluster;
  cluster.version = setup.version;
  cluster.founders = setup.members;
  for (std::size_t member = 0; member < setup.members; ++member) {
    const std::string name = fmt::format("etcd-{}", member);
    cluster.roster.push_back({name, fmt::format("http://{}:2380", name)});
    cluster.hosts.push_back({.node = name, .version = setup.version, .flags = setup.flags()});
  }
  scenario.network.local = {setup.rtt / 2, setup.effective_jitter(), setup.loss};
  scenario.fsync = setup.fsync;
  scenario.workload.write_interval = setup.write_interval;
  return scenario;
}

}  // namespace raftsim::election
