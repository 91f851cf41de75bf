#pragma once

#include <stdexcept>

namespace raftsim {

// A broken assumption inside the simulator, as opposed to bad input or a missed expectation.
class SimulatorFault : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

[[noreturn]] void fail_check(const char* condition, const char* file, int line);

}  // namespace raftsim

// Stays on in optimised builds: a wrong answer costs users more than the branch does.
#define SIM_CHECK(condition) \
  (__builtin_expect(static_cast<bool>(condition), 1) ? void() : ::raftsim::fail_check(#condition, __FILE__, __LINE__))
