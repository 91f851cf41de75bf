#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

namespace raftsim::study {

// Part `index` of `count` takes every `count`th trial, so that all parts are about as much work.
struct Shard {
  std::uint64_t index = 0;
  std::uint64_t count = 1;

  std::uint64_t share_of(std::uint64_t trials) const { return (trials + count - 1 - index) / count; }
  std::uint64_t trial_at(std::uint64_t position) const { return position * count + index; }
};

struct Workers {
  int threads = 0;  // Zero: one for each core.
  Shard shard;
  // Called from any thread, one at a time.
  std::function<void(std::size_t done, std::size_t total)> on_progress;
};

// Calls `work` once for each number below `count`. If several throw, the lowest number's exception is
// the one passed on, so that even a failure does not depend on the threads.
void for_each_in_parallel(std::size_t count, const Workers& workers, const std::function<void(std::size_t)>& work);

}  // namespace raftsim::study
