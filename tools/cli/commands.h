#pragma once

#include "tools/cli/options.h"

namespace raftsim::cli {

ExitCode run(const Options& options, const Console& console);
ExitCode compare(const Options& options, const Console& console);
ExitCode check(const Options& options, const Console& console);
ExitCode list(const Options& options, const Console& console);

}  // namespace raftsim::cli
