#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace raftsim::study {

// How the user named a scenario, so that any one run of it can be asked for again.
struct Invocation {
  std::string file;
  std::vector<std::string> settings;  // Each PATH=VALUE.
  std::string policy;

  // Safe to paste into a shell. Settings that hold secrets are left out; none of them bears on a result.
  std::string replay_command(std::uint64_t seed) const;
  Invocation without_secrets() const;
};

bool may_hold_secret(std::string_view setting);

}  // namespace raftsim::study
