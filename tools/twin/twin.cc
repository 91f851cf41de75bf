#include "tools/twin/twin.h"

#include <algorithm>

#include "sim/report/wording.h"
#include "sim/study/production.h"
#include "tools/twin/enclosure.h"
#include "tools/twin/real_stage.h"

namespace raftsim::twin {
namespace {

RealTrace run_for_real(const scenario::Scenario& scenario, const RealRunOptions& options) {
  RealTrace trace;
  RealStage stage(scenario, options.binaries, options.logs);
  const auto on_step = [&](const runbook::StepReport& report) {
    if (trace.add(report))
      trace.step_texts[report.step].push_back(report::describe_step(stage.last_taken(*report.step), scenario));
  };
  bool has_ended = false;
  study::Production production(scenario, stage, on_step, [&] { has_ended = true; });
  stage.loop().run_until([&] { return has_ended; });
  trace.result = production.conclude();
  return trace;
}

}  // namespace

std::vector<Trace> simulate(const study::Case& which, std::uint64_t seeds, const study::Workers& workers) {
  std::vector<Trace> traces(seeds);
  study::for_each_in_parallel(seeds, workers, [&](std::size_t number) {
    Trace& trace = traces[number];
    trace.result = study::run_case(which, {.seed = number + 1, .keeps_timeline = false},
                                   [&](const runbook::StepReport& report) { trace.add(report); });
  });
  return traces;
}

Duration expected_length(std::span<const Trace> simulated) {
  std::vector<Instant> ends(simulated.size());
  std::ranges::transform(simulated, ends.begin(), [](const Trace& trace) { return trace.result.ended_at; });
  std::ranges::sort(ends);
  return ends[ends.size() / 2] - kStartOfRun;
}

agreement::Agreement run_and_compare(const scenario::Scenario& scenario, std::span<const Trace> simulated,
                                     const RealRunOptions& options) {
  agreement::Agreement result;
  SIM_CHECK(result.ParseFromString(run_enclosed([&] {
    return compare(scenario, simulated, run_for_real(scenario, options), options.slack).SerializeAsString();
  })));
  return result;
}

}  // namespace raftsim::twin
