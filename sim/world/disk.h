#pragma once

#include <algorithm>

#include "model/base/time.h"

namespace raftsim::world {

struct Disk {
  Duration fsync{};
  Instant stalled_until;

  Instant end_of_sync(Instant start) const { return std::max(start, stalled_until) + fsync; }
};

}  // namespace raftsim::world
