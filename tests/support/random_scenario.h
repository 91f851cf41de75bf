#pragma once

#include <cstdint>
#include <string>

namespace raftsim::testing {

enum class Mayhem : std::uint8_t {
  kRecoverable,  // Crashes, pauses, partitions and legal membership changes. No disk loses data.
  kAnything,     // Also wipes, forced restarts and restores, on every platform, and a policy called `recover`.
};

// The text of a scenario that the seed picks: its set-up, and a few faults with quiet time between.
std::string random_scenario(std::uint64_t seed, Mayhem mayhem);

}  // namespace raftsim::testing
