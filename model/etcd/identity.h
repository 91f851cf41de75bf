#pragma once

#include <chrono>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/base/ids.h"

namespace raftsim::etcd {

// How the member in one slot is known to the others.
struct Address {
  std::string name;
  std::string peer_url;
  MemberId given_id;  // Stands in for the hash, for incidents whose real URLs are not known.
};

// By slot.
using Roster = std::vector<Address>;

// The id that a member gives itself at a bootstrap or a restore. The same URL and token give the
// same id again, even after the cluster has removed it.
MemberId derive_member_id(const Address& address, std::string_view token);
// The id that `member add` hands out.
MemberId added_member_id(const Address& address, std::chrono::sys_seconds now);
ClusterId derive_cluster_id(std::vector<MemberId> founders);

}  // namespace raftsim::etcd
