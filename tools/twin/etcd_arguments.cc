#include "tools/twin/etcd_arguments.h"

#include <fmt/format.h>

#include <optional>

#include "tools/twin/addresses.h"

namespace raftsim::twin {

std::string data_folder(Slot member) { return fmt::format("member-{}", member.value); }

std::vector<std::string> identity_arguments(Slot member, const etcd::Flags& flags, const etcd::Roster& roster) {
  std::vector<std::string> peers;
  for (const Slot peer : flags.initial_cluster.value_or(std::vector{member}))
    peers.push_back(roster[peer.value].name + "=" + peer_url(peer));
  return {"--name=" + roster[member.value].name, "--data-dir=" + data_folder(member),
          "--initial-advertise-peer-urls=" + peer_url(member),
          fmt::format("--initial-cluster={}", fmt::join(peers, ",")),
          "--initial-cluster-token=" + flags.initial_cluster_token.value_or(std::string(etcd::kDefaultToken))};
}

std::vector<std::string> etcd_arguments(Slot member, const etcd::Flags& flags, const etcd::Roster& roster) {
  std::vector<std::string> arguments = identity_arguments(member, flags, roster);
  const bool is_existing = flags.initial_cluster_state == etcd::ClusterState::kExisting;
  arguments.insert(arguments.end(),
                   {"--listen-peer-urls=" + peer_url(member), "--listen-client-urls=" + client_url(member),
                    "--advertise-client-urls=" + client_url(member), "--logger=zap", "--log-outputs=stderr",
                    is_existing ? "--initial-cluster-state=existing" : "--initial-cluster-state=new"});
  const auto pass = [&](std::string_view name, const auto& value) {
    if (value) arguments.push_back(fmt::format("--{}={}", name, *value));
  };
  const auto milliseconds = [](std::optional<Duration> span) {
    return span ? std::optional{*span / 1ms} : std::nullopt;
  };
  pass("heartbeat-interval", milliseconds(flags.heartbeat_interval));
  pass("election-timeout", milliseconds(flags.election_timeout));
  pass("pre-vote", flags.pre_vote);
  pass("strict-reconfig-check", flags.strict_reconfig_check);
  pass("initial-election-tick-advance", flags.initial_election_tick_advance);
  pass("force-new-cluster", flags.force_new_cluster);
  pass("snapshot-count", flags.snapshot_count);
  pass("snapshot-catchup-entries", flags.snapshot_catchup_entries);
  pass("experimental-snapshot-catchup-entries", flags.experimental_snapshot_catchup_entries);
  pass("max-learners", flags.max_learners);
  return arguments;
}

}  // namespace raftsim::twin
