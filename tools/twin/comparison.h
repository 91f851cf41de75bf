#pragma once

#include <map>
#include <span>
#include <vector>

#include "sim/study/run.h"
#include "tools/twin/agreement.pb.h"

namespace raftsim::twin {

// What is compared of one run, real or simulated.
struct Trace {
  study::RunResult result;
  std::map<const scenario::Step*, std::vector<runbook::StepReport>> steps;

  // Keeps only the first few times that a step is taken, and says whether it kept this one.
  bool add(const runbook::StepReport& report);
};

struct RealTrace : Trace {
  std::map<const scenario::Step*, std::vector<std::string>> step_texts;  // With the members that were picked.
};

// A real time may miss the simulated range by `slack` and a tenth, since real processes share a machine.
agreement::Agreement compare(const scenario::Scenario& scenario, std::span<const Trace> simulated,
                             const RealTrace& real, Duration slack);

}  // namespace raftsim::twin
