#pragma once

#include <span>
#include <string_view>

#include "sim/election/sweep.h"
#include "tools/cli/options.h"

namespace raftsim::cli {

struct ElectionOption {
  const char* name;
  const char* value;
  const char* help;
};

// The options whose text goes into `Options::election`.
std::vector<ElectionOption> election_options();

election::Plan read_election_plan(const Options& options);
double read_needless_limit(const Options& options, std::uint64_t days);

}  // namespace raftsim::cli
