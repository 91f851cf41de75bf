#include "sim/report/election_report.h"
#include "tools/cli/commands.h"
#include "tools/cli/election_plan.h"
#include "tools/cli/output_file.h"
#include "tools/cli/progress_bar.h"

namespace raftsim::cli {

ExitCode time_elections(const Options& options, const Console& console) {
  const election::Plan plan = read_election_plan(options);
  read_needless_limit(options, plan.days);
  const Work work{.command = "election", .pieces = election::run_pieces(plan, ProgressBar(console).workers(options))};
  return conclude(work, options, console);
}

ExitCode conclude_election(const Work& work, const Options& options, const Console& console) {
  const election::Plan plan = read_election_plan(options);
  for (const std::string& objection : plan.passed_over) console.err << "left out of the sweep: " << objection << "\n";
  const std::vector<election::Cell> cells = election::assemble(plan, work.pieces);
  if (!options.samples.empty()) {
    OutputFile file(options.samples);
    for (const election::Cell& cell : cells) file.write(report::render_trials(cell, &cell == &cells.front()));
    file.commit();
  }
  std::optional<election::Recommendation> recommendation;
  if (options.recommend) recommendation = election::recommend(cells, read_needless_limit(options, plan.days));
  console.out << report::render_elections(cells, recommendation, options.format);
  return recommendation && recommendation->choice == nullptr ? ExitCode::kFailed : ExitCode::kPassed;
}

}  // namespace raftsim::cli
