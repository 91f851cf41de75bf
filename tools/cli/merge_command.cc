#include "tools/cli/commands.h"

namespace raftsim::cli {

ExitCode conclude(const Work& work, const Options& options, const Console& console) {
  if (options.shard) {
    console.out << write_shard(work, options);
    return ExitCode::kPassed;
  }
  if (work.command == "election") return conclude_election(work, options, console);
  return work.command == "check" ? conclude_check(work, options, console) : conclude_compare(work, options, console);
}

ExitCode merge(const Options& options, const Console& console) {
  MergedWork merged = merge_shards(options.paths);
  const auto only_for = [&](const char* command, const char* option, const std::string& value) {
    if (value.empty() || merged.work.command == command) return value;
    throw input::InputError(input::whole(option), "these are shards of `" + merged.work.command +
                                                      "`, and this option is for `" + command + "`");
  };
  Options& job = merged.options;
  if (options.format_is_given) job.format = options.format;
  job.samples = only_for("election", "--samples", options.samples);
  job.junit = only_for("check", "--junit", options.junit);
  job.summary = only_for("check", "--summary", options.summary);
  job.baseline = only_for("check", "--baseline", options.baseline);
  job.update_baseline = options.update_baseline;
  if (!job.baseline.empty()) merged.work.baseline = open_baseline(job);
  return conclude(merged.work, job, console);
}

}  // namespace raftsim::cli
