#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/election/sweep.h"
#include "sim/study/baseline.h"
#include "tools/cli/options.h"

namespace raftsim::cli {

// The raw results of `compare`, `check` or `election`: a whole job's, or one shard's.
struct Work {
  std::string command;
  std::uint64_t seeds = 0;
  std::vector<study::Sample> samples;
  std::vector<std::string> policy_files;
  std::optional<study::Baseline> baseline;
  std::vector<election::Piece> pieces;
};

// Reads "I/N".
study::Shard read_shard(const std::string& text);

std::string write_shard(const Work& work, const Options& options);

struct MergedWork {
  Work work;
  Options options;  // Those that the shards were run with.
};

// Refuses a shard that is missing, repeated, damaged or of another job.
MergedWork merge_shards(std::span<const std::string> paths);

}  // namespace raftsim::cli
