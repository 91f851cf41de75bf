#pragma once

#include <map>
#include <string>

#include "model/etcd/store.h"

namespace raftsim::platform {

// Saved snapshots by name. They are kept off the members' machines, so no fault reaches them.
struct SnapshotShelf {
  std::map<std::string, etcd::Store, std::less<>> snapshots;
  std::uint64_t backups_taken = 0;
};

}  // namespace raftsim::platform
