#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/study/sample.h"

namespace raftsim::study {

struct Standing {
  const Sample* sample;
  std::size_t rank = 1;  // Shared by policies that differ only within noise.
  // What puts it behind the one above it.
  std::optional<scenario::Quantity> behind_on;
  // What it does better than the winner, beyond noise, if no other policy is at least as good at everything.
  std::vector<scenario::Quantity> beats_winner_on;
};

// The policies under one set of varied settings, best first.
struct Ranking {
  std::string variation;
  std::vector<Standing> standings;
};

// Safety first: split brain, divergence and lost writes, then service, then redundancy, then effort.
// Every policy has met the same luck, so differences are judged seed by seed.
std::vector<Ranking> rank(std::span<const Sample> samples);

}  // namespace raftsim::study
