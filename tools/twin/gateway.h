#pragma once

#include <functional>
#include <map>
#include <optional>

#include "model/etcd/store.h"
#include "tools/twin/event_loop.h"

// Requests to a member's JSON gateway, for what is asked too often to start etcdctl each time.
namespace raftsim::twin {

// Every write has a key of its own, so a member's keys tell which writes it holds.
using WriteId = Id<struct WriteIdTag>;

inline constexpr std::string_view kKeyPrefix = "twin-write-";
std::string key_of(WriteId write);
// From the text that follows the prefix.
std::optional<WriteId> write_named(std::string_view digits);

struct Vitals {
  etcd::Revision revision;
  std::optional<raft::Index> applied;

  friend bool operator==(const Vitals&, const Vitals&) = default;
};

using History = std::map<etcd::Revision, WriteId>;

// The revision in a reply, or in what etcdctl prints as JSON.
std::optional<etcd::Revision> revision_in(std::string_view text);

void put(EventLoop& loop, Slot member, WriteId write, Duration timeout,
         std::function<void(const absl::Status&, etcd::Revision)> then);
// These read the member's own state, so they work without a quorum.
void read_vitals(EventLoop& loop, Slot member, Duration timeout, std::function<void(std::optional<Vitals>)> then);
// Without the applied index.
void read_revision(EventLoop& loop, Slot member, Duration timeout, std::function<void(std::optional<Vitals>)> then);
void read_history(EventLoop& loop, Slot member, Duration timeout, std::function<void(std::optional<History>)> then);

}  // namespace raftsim::twin
