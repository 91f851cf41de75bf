#pragma once

#include <optional>
#include <vector>

#include "model/base/member_map.h"
#include "model/etcd/admission.h"
#include "sim/engine/agenda.h"
#include "sim/world/link.h"

namespace raftsim::world {

class Replica;
class World;

enum class Route : std::uint8_t {
  kOpen,
  kSilent,   // Messages vanish, and the sender does not know.
  kFailing,  // Sending fails, and Raft is told.
};

enum class DialResult : std::uint8_t {
  kNotTried,
  kAccepted,
  kTimedOut,
  kRefused,
  kOtherCluster,
  kDiallerRemoved,
  kDiallerUnknown,
  kOtherMember,
};

struct Peer {
  MemberId id;
  Link* link = nullptr;
  Slot slot;
  Route route = Route::kFailing;
  bool is_dialled = true;  // False for one that is known only because it called.
  DialResult last_dial = DialResult::kNotTried;
  Instant last_dial_at;
  Instant streams_from;  // When the process at the other end of the open stream started.
  Instant active_since = kNever;
  Instant gives_up_at = kNever;
  Instant dial_at = kNever;
};

// One member's transport: whom it dials, who seems alive, and where a message would get to.
// etcd redials ten times a second; here a dial is made only when its result would be a new one.
class Peers {
 public:
  Peers(World& world, Replica& owner);

  const Peer* find(MemberId id) const { return peers_.find(id); }
  // A follower hardly ever writes to anyone but its leader, and so need not touch its table at all.
  const Peer* find_addressee(MemberId id) {
    if (last_addressee_ == nullptr || last_addressee_->id != id) last_addressee_ = find(id);
    return last_addressee_;
  }
  bool is_open_to(MemberId id) const {
    const Peer* peer = find(id);
    return peer != nullptr && peer->route == Route::kOpen;
  }
  std::vector<etcd::ActivePeer> active() const;
  auto begin() const { return peers_.begin(); }
  auto end() const { return peers_.end(); }

  void add(MemberId id, Slot slot);
  void remove(MemberId id);
  void replace_with(const etcd::Membership& membership);

  // To be called after anything that could change a route or a dial's result.
  void reconsider();
  // Cannot wait for that: no message may be queued for a process that is gone.
  void close_routes_to(Slot slot);

 private:
  Peer& insert(MemberId id, Slot slot);
  DialResult try_dial(const Peer& peer) const;
  Route route_to(const Peer& peer) const;
  void plan_dial(Peer& peer, DialResult expected);
  void dial_those_due();
  void dial(Peer& peer);
  void take_call(const Replica& caller, MemberId addressee, DialResult result);
  void activate(Peer& peer);
  void deactivate(Peer& peer, DialResult reason);

  World& world_;
  Replica& owner_;
  const Peer* last_addressee_ = nullptr;
  MemberMap<Peer> peers_;
  engine::Alarm dial_alarm_;
};

}  // namespace raftsim::world
