#pragma once

#include <string>

#include "sim/study/statistics.h"

// Both take milliseconds, and at least one value.
namespace raftsim::report {

// One bar a line, on round bounds.
std::string histogram(const study::Distribution& times);
// The same shape in a dozen characters.
std::string sparkline(const study::Distribution& times);

}  // namespace raftsim::report
