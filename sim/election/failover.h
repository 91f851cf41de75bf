#pragma once

#include <cstdint>
#include <vector>

#include "sim/election/setup.h"

namespace raftsim::election {

// Times count from the fault.
struct Trial {
  Duration new_leader{};
  Duration first_write{};  // Sent to the new leader as soon as there is one.
  Duration step_down{};    // Of an isolated leader; otherwise zero.
  std::uint32_t terms_used = 0;
  std::uint32_t split_votes = 0;
};

// Runs trials one after another on one cluster, as a lab would: wait until it has settled, hit the
// leader at a random moment, measure, and restart that member. Returns fewer than `count` if the
// cluster goes 200 election timeouts without settling or without electing.
std::vector<Trial> run_failover_trials(const Setup& setup, std::size_t count, std::uint64_t seed);

}  // namespace raftsim::election
