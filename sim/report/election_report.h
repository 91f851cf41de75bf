#pragma once

#include <optional>
#include <span>
#include <string>

#include "sim/election/recommendation.h"
#include "sim/report/format.h"

namespace raftsim::report {

std::string render_elections(std::span<const election::Cell> cells,
                             const std::optional<election::Recommendation>& recommendation, Format format);
// One CSV row for each trial of one cell.
std::string render_trials(const election::Cell& cell, bool with_header);

}  // namespace raftsim::report
