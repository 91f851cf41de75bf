#pragma once

#include <span>
#include <string>

#include "sim/report/format.h"
#include "sim/study/gate.h"

namespace raftsim::report {

// `gate` holds one judgement for each sample, in their order.
std::string render_comparison(std::span<const study::Sample> samples, const study::GateResult& gate, Format format);

}  // namespace raftsim::report
