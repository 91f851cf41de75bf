#pragma once

#include <unistd.h>

#include <cerrno>
#include <string_view>
#include <system_error>
#include <utility>

#include "sim/input/input_error.h"

namespace raftsim::twin {

// The machine or the binaries do not allow a run. That is the user's to mend, like bad input.
[[noreturn]] inline void cannot_run(std::string_view why) { throw input::InputError(input::whole("twin"), why); }

// Passes on the result of a system call that did not fail.
template <typename Result>
Result checked(Result result, std::string_view purpose) {
  if (result >= 0) return result;
  const std::string reason = std::generic_category().message(errno);
  cannot_run("cannot " + std::string(purpose) + ": " + reason);
}

class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }

 private:
  int number_ = -1;
};

}  // namespace raftsim::twin
