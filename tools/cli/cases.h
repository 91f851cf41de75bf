#pragma once

#include <string>
#include <vector>

#include "sim/loader/load.h"
#include "sim/study/sample.h"

namespace raftsim::cli {

// One case for each policy that `overrides` selects. `file` is the source as the user named it.
std::vector<study::Case> load_cases(const loader::Source& source, const std::string& file,
                                    const loader::Overrides& overrides);

// Refuses a sweep whose outcomes could not be held in memory.
void check_sweep_size(std::size_t cases, std::uint64_t seeds);

}  // namespace raftsim::cli
