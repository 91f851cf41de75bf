#pragma once

#include <string>

#include "sim/report/format.h"
#include "tools/twin/agreement.pb.h"

namespace raftsim::twin {

std::string render(const agreement::Agreement& result, report::Format format);

}  // namespace raftsim::twin
