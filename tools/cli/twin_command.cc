#include <fmt/core.h>

#include "sim/input/scalars.h"
#include "sim/report/table.h"
#include "tools/cli/cases.h"
#include "tools/cli/commands.h"
#include "tools/cli/progress_bar.h"
#include "tools/twin/agreement_report.h"
#include "tools/twin/support.h"
#include "tools/twin/twin.h"

namespace raftsim::cli {
namespace {

// One real run in a hundred falls outside the range of so many, for each value that is compared.
constexpr std::uint64_t kTwinSeeds = 200;

std::filesystem::path make_log_folder(const std::string& folder) {
  if (folder.empty()) return {};
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw input::InputError(input::whole(folder), "cannot create this folder: " + error.message());
  return std::filesystem::canonical(folder);
}

void announce(const scenario::Scenario& scenario, Duration length, const Console& console) {
  for (const std::string& note : scenario.notes) console.err << "note: " << report::printable(note) << "\n";
  for (const scenario::Condition& expectation : scenario.sample_expectations)
    console.err << "note: one real run cannot judge " << input::in_quotes(expectation.text()) << "\n";
  console.err << fmt::format("Running real etcd {}. This will take about {}.", to_string(scenario.cluster.version),
                             input::describe(std::chrono::ceil<std::chrono::seconds>(length)))
              << std::endl;
}

}  // namespace

ExitCode run_twin(const Options& options, const Console& console) {
  const std::uint64_t seeds = options.seeds.value_or(kTwinSeeds);
  const Duration slack = input::read_duration(options.slack, input::whole("--slack"));
  const std::string& file = options.paths.front();
  const loader::Source source = loader::open_scenario(file);
  const twin::Binaries binaries = twin::find_binaries(options.etcd_bin);
  loader::Overrides overrides{options.settings, {options.policies.empty() ? "none" : options.policies.front()}};
  overrides.settings.push_back("cluster.etcd=" + to_string(binaries.version));
  const study::Case which = std::move(load_cases(source, file, overrides).front());
  twin::check_supported(which.scenario, binaries.version);

  const twin::RealRunOptions real{binaries, slack, make_log_folder(options.logs)};
  const std::vector<twin::Trace> simulated = twin::simulate(which, seeds, ProgressBar(console).workers(options));
  announce(which.scenario, twin::expected_length(simulated), console);
  const agreement::Agreement result = twin::run_and_compare(which.scenario, simulated, real);
  console.out << twin::render(result, options.format);
  return result.agreed() ? ExitCode::kPassed : ExitCode::kFailed;
}

}  // namespace raftsim::cli
