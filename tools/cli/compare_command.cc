#include <fmt/format.h>

#include "sim/report/comparison_report.h"
#include "tools/cli/cases.h"
#include "tools/cli/commands.h"
#include "tools/cli/progress_bar.h"

namespace raftsim::cli {
namespace {

using Settings = std::vector<std::string>;

constexpr std::size_t kMostVariations = 1000;

// "a=1,[x,y]" gives "a=1" and "a=[x,y]".
Settings alternatives_in(const std::string& variation) {
  const std::size_t equals = variation.find('=');
  const input::Place origin = input::whole("--vary " + variation.substr(0, equals));
  if (equals == std::string::npos) throw input::InputError(origin, "write PATH=A,B, as in cluster.members=3,5");
  if (study::may_hold_secret(variation))
    throw input::InputError(origin, "this may hold a secret, and no secret bears on a result");
  Settings settings = {variation.substr(0, equals + 1)};
  int depth = 0;
  for (const char letter : variation.substr(equals + 1)) {
    if (letter == '[' || letter == '{') ++depth;
    if (letter == ']' || letter == '}') --depth;
    if (letter == ',' && depth == 0) {
      settings.push_back(variation.substr(0, equals + 1));
    } else {
      settings.back() += letter;
    }
  }
  for (const std::string& setting : settings) {
    if (setting.size() == equals + 1 || std::ranges::count(settings, setting) > 1)
      throw input::InputError(origin, "a value is empty or repeated");
  }
  return settings;
}

std::vector<Settings> cross(const std::vector<std::string>& variations) {
  std::vector<Settings> combinations = {{}};
  for (const std::string& variation : variations) {
    const Settings alternatives = alternatives_in(variation);
    if (combinations.size() * alternatives.size() > kMostVariations) {
      throw input::InputError(input::whole("--vary"), fmt::format("more than {} combinations", kMostVariations));
    }
    std::vector<Settings> longer;
    for (const Settings& combination : combinations) {
      for (const std::string& alternative : alternatives) longer.emplace_back(combination).push_back(alternative);
    }
    combinations = std::move(longer);
  }
  return combinations;
}

}  // namespace

ExitCode compare(const Options& options, const Console& console) {
  const std::string& file = options.paths.front();
  const loader::Source source = loader::open_scenario(file);
  std::vector<study::Case> cases;
  for (const Settings& combination : cross(options.variations)) {
    loader::Overrides overrides{options.settings, options.policies};
    overrides.settings.insert(overrides.settings.end(), combination.begin(), combination.end());
    for (study::Case& which : load_cases(source, file, overrides)) {
      which.variation = fmt::format("{}", fmt::join(combination, ", "));
      cases.push_back(std::move(which));
    }
  }
  const std::uint64_t seeds = options.seeds.value_or(kDefaultSeeds);
  check_sweep_size(cases.size(), seeds);
  const Work work{"compare", seeds, study::sweep(cases, seeds, ProgressBar(console).workers(options))};
  return conclude(work, options, console);
}

ExitCode conclude_compare(const Work& work, const Options& options, const Console& console) {
  const study::GateResult gate = study::judge(work.samples, {});
  console.out << report::render_comparison(work.samples, gate, options.format);
  return gate.passed() ? ExitCode::kPassed : ExitCode::kFailed;
}

}  // namespace raftsim::cli
