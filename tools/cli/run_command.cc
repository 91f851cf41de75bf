#include <deque>

#include "sim/report/run_report.h"
#include "tools/cli/cases.h"
#include "tools/cli/commands.h"
#include "tools/cli/output_file.h"

namespace raftsim::cli {
namespace {

// The loader lets no name through that could leave the folder.
class LogFolder final : public world::LogSink {
 public:
  LogFolder(const std::filesystem::path& folder, const etcd::Roster& roster) {
    for (const etcd::Address& member : roster) files_.emplace_back(folder / (member.name + ".log"));
  }

  void write(Slot member, std::string_view lines) override { files_[member.value].write(lines); }
  void commit() { std::ranges::for_each(files_, &OutputFile::commit); }

 private:
  std::deque<OutputFile> files_;
};

}  // namespace

ExitCode run(const Options& options, const Console& console) {
  const std::string& file = options.paths.front();
  const std::string policy = options.policies.empty() ? "none" : options.policies.front();
  const study::Case which =
      std::move(load_cases(loader::open_scenario(file), file, {options.settings, {policy}}).front());

  std::optional<LogFolder> logs;
  if (!options.logs.empty()) logs.emplace(options.logs, which.scenario.cluster.roster);
  const study::RunResult result = study::run_case(
      which, {.seed = options.seed, .skips_quiet_time = !options.no_skip, .logs = logs ? &*logs : nullptr});
  if (logs) logs->commit();
  console.out << report::render_run(which, result, options.format,
                                    options.full ? report::Detail::kFull : report::Detail::kOneScreen);
  return result.passed() ? ExitCode::kPassed : ExitCode::kFailed;
}

}  // namespace raftsim::cli
