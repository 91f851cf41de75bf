#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "model/base/ids.h"

namespace raftsim::scenario {

// In the order in which they are acted on, without repeats.
using Slots = std::vector<Slot>;

// A name that `as` gave to a target.
struct Alias {
  std::size_t index = 0;
};

struct Selector {
  enum class Kind : std::uint8_t {
    kNamed,  // A member or a zone, resolved at load.
    kAlias,
    kAll,
    kLeader,
    kFollower,
    kFollowers,
    kLearners,
    kRandom,
    kFirst,
    kSurvivor,
    kSurvivors,
    kOffline,
    kUnreachable,
    kMostUpToDate,
  };

  Kind kind = Kind::kNamed;
  Slots named;
  Alias alias;

  bool draws_one() const { return kind == Kind::kFollower || kind == Kind::kRandom || kind == Kind::kSurvivor; }
  bool picks_one() const {
    return draws_one() || kind == Kind::kLeader || kind == Kind::kFirst || kind == Kind::kMostUpToDate;
  }
};

using Target = std::vector<Selector>;

}  // namespace raftsim::scenario
