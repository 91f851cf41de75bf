#include "sim/study/parallel.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <exception>
#include <mutex>

namespace raftsim::study {

void for_each_in_parallel(std::size_t count, const Workers& workers, const std::function<void(std::size_t)>& work) {
  std::mutex mutex;
  std::size_t done = 0;
  std::atomic<std::size_t> first_failed = count;
  std::exception_ptr failure;
  const auto do_one = [&](std::size_t number) {
    if (number > first_failed) return;
    try {
      work(number);
    } catch (...) {
      const std::scoped_lock lock(mutex);
      if (number < first_failed) {
        first_failed = number;
        failure = std::current_exception();
      }
    }
    if (!workers.on_progress) return;
    const std::scoped_lock lock(mutex);
    workers.on_progress(++done, count);
  };
  if (workers.threads == 1 || count == 1) {
    for (std::size_t number = 0; number < count; ++number) do_one(number);
  } else {
    const int cores = tbb::this_task_arena::max_concurrency();
    tbb::task_arena(workers.threads > 0 ? std::min(workers.threads, cores) : cores).execute([&] {
      tbb::parallel_for(std::size_t{0}, count, do_one);
    });
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace raftsim::study
