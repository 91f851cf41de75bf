#include <catch2/catch.hpp>

#include "model/etcd/bootstrap.h"
#include "model/platform/bitnami.h"
#include "model/platform/restart_backoff.h"

namespace raftsim::testing {
namespace {

TEST_CASE("ids come out of etcd's hash rule") {
  namespace bitnami = platform::bitnami;
  etcd::Roster roster;
  for (std::size_t ordinal = 0; ordinal < 3; ++ordinal) {
    roster.push_back({"", bitnami::peer_url(bitnami::pod_name("apisix-etcd", ordinal), "apisix-etcd", "apisix")});
  }
  CHECK(to_hex(derive_member_id(roster[0], bitnami::kClusterToken)) == "90126cc714381e07");
  CHECK(to_hex(derive_member_id(roster[1], bitnami::kClusterToken)) == "2c16fb63879f0d98");
  CHECK(to_hex(derive_member_id(roster[2], bitnami::kClusterToken)) == "3ff1b5cd453a87df");
  const std::vector<Slot> all = {{0}, {1}, {2}};
  CHECK(to_hex(cluster_id_of(derive_members(all, bitnami::kClusterToken, roster))) == "b0d7015fda1525c8");
  CHECK(to_hex(added_member_id(roster[2], std::chrono::sys_seconds{1664420356s})) == "50d06ebc14d5aae4");

  const MemberId lone = etcd::derive_member_id({"", "http://localhost:2380"}, etcd::kDefaultToken);
  CHECK(to_hex(lone) == "8e9e05c52164694d");
  CHECK(to_hex(etcd::derive_cluster_id({lone})) == "cdf818194e3a8c32");
}

TEST_CASE("a rule that changed within a series goes by patch level") {
  const auto is_looser = [](const char* version) {
    return etcd::rules_for(parse_version(version).value()).add_needs_only_next_quorum;
  };
  for (const char* version : {"3.4", "3.5.29", "3.6.10"}) CHECK_FALSE(is_looser(version));
  for (const char* version : {"3.5.30", "v3.5", "3.6.11-0", "3.7.0", "4.0.0"}) CHECK(is_looser(version));
}

TEST_CASE("flags that etcd would refuse are refused in its words") {
  using Catch::Contains;
  CHECK_THAT(etcd::refusal_of({3, 5, 4}, {.election_timeout = 400ms}).value(), Contains("at least as 5 times"));
  CHECK_THAT(etcd::refusal_of({3, 5, 4}, {.election_timeout = 51s}).value(), Contains("too long"));
  CHECK_THAT(etcd::refusal_of({3, 5, 4}, {.max_learners = 2}).value(), Contains("not defined: -max-learners"));
  CHECK_FALSE(etcd::refusal_of({3, 6, 0}, {.election_timeout = 500ms, .max_learners = 2}));
}

TEST_CASE("a member table frees a URL but never an id") {
  using enum etcd::Operation;
  etcd::Membership table;
  CHECK(table.apply({kAddVoter, {1}, {0}}, 1) == etcd::Error::kNone);
  CHECK(table.apply({kAddVoter, {1}, {1}}, 1) == etcd::Error::kIdExists);
  CHECK(table.apply({kAddVoter, {2}, {0}}, 1) == etcd::Error::kUrlExists);
  CHECK(table.apply({kRemove, {1}}, 1) == etcd::Error::kNone);
  CHECK(table.apply({kAddVoter, {1}, {0}}, 1) == etcd::Error::kMemberNotFound);
  CHECK(table.apply({kAddVoter, {2}, {0}}, 1) == etcd::Error::kNone);
}

TEST_CASE("the kubelet's back-off doubles to five minutes, and forgives a long run") {
  platform::RestartBackoff backoff;
  for (const Duration expected : {0s, 10s, 20s, 40s, 80s, 160s, 300s, 300s}) CHECK(backoff.after_exit(1s) == expected);
  CHECK(backoff.after_exit(10min) == 0s);
}

TEST_CASE("a budget of 51% lets one of three ready pods go, and any pod that is not ready") {
  const platform::DisruptionBudget budget{.pods = {51, true}};
  CHECK(budget.allows_eviction(3, 3, true));
  CHECK_FALSE(budget.allows_eviction(3, 2, true));
  CHECK(budget.allows_eviction(3, 2, false));
  CHECK_FALSE(budget.allows_eviction(3, 1, false));
}

}  // namespace
}  // namespace raftsim::testing
