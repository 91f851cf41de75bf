#pragma once

#include <cstdint>

namespace raftsim::report {

enum class Format : std::uint8_t { kText, kJson, kCsv, kMarkdown };

}  // namespace raftsim::report
