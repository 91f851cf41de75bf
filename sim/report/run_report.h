#pragma once

#include <string>

#include "sim/report/format.h"
#include "sim/study/sample.h"

namespace raftsim::report {

enum class Detail : std::uint8_t { kOneScreen, kFull };

std::string render_run(const study::Case& which, const study::RunResult& result, Format format, Detail detail);

}  // namespace raftsim::report
