#include "model/base/check.h"

#include <fmt/core.h>

namespace raftsim {

void fail_check(const char* condition, const char* file, int line) {
  throw SimulatorFault(fmt::format("{}:{}: `{}` does not hold", file, line, condition));
}

}  // namespace raftsim
