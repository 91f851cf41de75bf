#pragma once

#include "tools/cli/options.h"
#include "tools/cli/shard_file.h"

namespace raftsim::cli {

ExitCode run(const Options& options, const Console& console);
ExitCode compare(const Options& options, const Console& console);
ExitCode check(const Options& options, const Console& console);
ExitCode time_elections(const Options& options, const Console& console);
ExitCode merge(const Options& options, const Console& console);
ExitCode run_twin(const Options& options, const Console& console);
ExitCode list(const Options& options, const Console& console);

// The second half of a command that can be sharded: it prints the shard, or else the result.
ExitCode conclude(const Work& work, const Options& options, const Console& console);
ExitCode conclude_compare(const Work& work, const Options& options, const Console& console);
ExitCode conclude_check(const Work& work, const Options& options, const Console& console);
ExitCode conclude_election(const Work& work, const Options& options, const Console& console);

// Empty if none is asked for, or if the one to update is not there yet.
std::optional<study::Baseline> open_baseline(const Options& options);

}  // namespace raftsim::cli
