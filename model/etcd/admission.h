#pragma once

#include <span>

#include "model/etcd/server.h"

namespace raftsim::etcd {

// A peer that this member's transport takes to be alive.
struct ActivePeer {
  MemberId id;
  Instant since;
};

// A peer counts as connected only once it has been active for this long.
inline constexpr Duration kHealthInterval = 5s;

// The checks before a membership request is proposed. They use the serving member's own view, which
// may be stale. A promotion is judged by the leader.
Error admit(const MemberCommand& request, const Server& server, std::span<const ActivePeer> active, Instant now);

// To whom a stopping leader hands over: the voter connected longest, not the most up to date.
MemberId choose_successor(const Server& server, std::span<const ActivePeer> active);

}  // namespace raftsim::etcd
