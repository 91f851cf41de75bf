#include "model/base/ids.h"

#include <fmt/core.h>

namespace raftsim {

std::string to_hex(std::uint64_t value) { return fmt::format("{:x}", value); }

}  // namespace raftsim
