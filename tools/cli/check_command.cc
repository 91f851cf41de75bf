#include <fmt/core.h>

#include "sim/input/scalars.h"
#include "sim/report/check_report.h"
#include "tools/cli/cases.h"
#include "tools/cli/commands.h"
#include "tools/cli/output_file.h"
#include "tools/cli/progress_bar.h"
#include "tools/cli/scenario_search.h"

namespace raftsim::cli {
namespace {

// Entries of scenarios that were not run are kept, so that checking one file loses nothing of the rest.
study::Baseline updated(std::optional<study::Baseline> old, std::span<const study::Sample> samples,
                        const Options& options) {
  const std::uint64_t seeds = samples.front().outcomes.size();
  study::Baseline baseline = std::move(old).value_or(study::Baseline{seeds});
  std::erase_if(baseline.entries, [&](const auto& entry) {
    return std::ranges::any_of(samples, [&](const study::Sample& sample) {
      return sample.scenario == entry.first.first && (options.policies.empty() || sample.policy == entry.first.second);
    });
  });
  if (!baseline.entries.empty() && baseline.seeds != seeds) {
    throw input::InputError(
        input::whole(options.baseline),
        fmt::format("its entry for {} was made with {} seeds and was not run now; use --seeds {}, run every "
                    "scenario, or delete the entry",
                    input::in_quotes(baseline.entries.begin()->first.first), baseline.seeds, baseline.seeds));
  }
  baseline.seeds = seeds;
  for (const study::Sample& sample : samples)
    baseline.entries[{sample.scenario, sample.policy}] = study::baseline_entry(sample, seeds);
  return baseline;
}

study::GateRules rules_of(const Options& options, const std::optional<study::Baseline>& baseline) {
  return {.least_pass_share = input::read_share(options.min_pass, input::whole("--min-pass")),
          .baseline = options.update_baseline ? std::nullopt : baseline,
          .tolerance = input::read_share(options.tolerance, input::whole("--tolerance"))};
}

}  // namespace

std::optional<study::Baseline> open_baseline(const Options& options) {
  if (options.baseline.empty()) return std::nullopt;
  std::error_code absent;
  if (std::filesystem::file_size(options.baseline, absent) == 0 || absent) {
    if (options.update_baseline) return std::nullopt;
    throw input::InputError(input::whole(options.baseline),
                            "there is no baseline here; write one with --update-baseline");
  }
  return study::read_baseline(input::read_text_file(options.baseline), options.baseline);
}

ExitCode check(const Options& options, const Console& console) {
  Found found = find_scenarios(options.paths, {options.settings, options.policies});
  Work work{.command = "check", .policy_files = std::move(found.policy_files), .baseline = open_baseline(options)};
  work.seeds = options.seeds.value_or(work.baseline ? work.baseline->seeds : kDefaultSeeds);
  // The baseline's own seeds are always run, or an unchanged tree could differ from it.
  if (rules_of(options, work.baseline).baseline) work.seeds = std::max(work.seeds, work.baseline->seeds);
  check_sweep_size(found.cases.size(), work.seeds);
  work.samples = study::sweep(found.cases, work.seeds, ProgressBar(console).workers(options));
  return conclude(work, options, console);
}

ExitCode conclude_check(const Work& work, const Options& options, const Console& console) {
  const study::GateRules rules = rules_of(options, work.baseline);
  if (rules.baseline && rules.baseline->seeds > work.seeds) {
    throw input::InputError(
        input::whole(options.baseline),
        fmt::format("it was made with {0} seeds; run the shards with --seeds {0}", rules.baseline->seeds));
  }
  const study::GateResult gate = study::judge(work.samples, rules);
  if (options.update_baseline) {
    write_file(options.baseline, study::write_baseline(updated(work.baseline, work.samples, options)));
    console.err << "wrote " << options.baseline << "\n";
  }
  if (!options.junit.empty()) write_file(options.junit, report::render_junit(gate));
  if (!options.summary.empty()) {
    write_file(options.summary, report::render_check(gate, work.policy_files, report::Format::kMarkdown));
  }
  console.out << report::render_check(gate, work.policy_files, options.format);
  return gate.passed() ? ExitCode::kPassed : ExitCode::kFailed;
}

}  // namespace raftsim::cli
