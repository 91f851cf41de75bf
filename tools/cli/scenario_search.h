#pragma once

#include <string>
#include <vector>

#include "sim/loader/load.h"
#include "sim/study/sample.h"

namespace raftsim::cli {

struct Found {
  std::vector<study::Case> cases;
  std::vector<std::string> policy_files;  // Validated, not run.
};

// Loads files, bundled names, and every scenario under a folder. A path that holds no scenario is an error.
Found find_scenarios(const std::vector<std::string>& paths, const loader::Overrides& overrides);

}  // namespace raftsim::cli
