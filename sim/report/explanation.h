#pragma once

#include <string>
#include <vector>

#include "sim/study/run.h"

namespace raftsim::report {

// Why the run ended as it did, read off its timeline and final state. One paragraph for each cause.
std::vector<std::string> explain(const study::RunResult& result, const scenario::Scenario& scenario);

}  // namespace raftsim::report
