#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/study/baseline.h"

namespace raftsim::study {

struct GateRules {
  double least_pass_share = 1;
  std::optional<Baseline> baseline;
  double tolerance = kDefaultTolerance;
};

// One reason why a sample does not pass.
struct Finding {
  std::string text;
  std::string replay_command;
};

struct Judgement {
  const Sample* sample;
  std::vector<Finding> findings;
  std::vector<Regression> regressions;  // Each is among the findings too.
  bool is_new_to_baseline = false;

  bool passed() const { return findings.empty(); }
};

struct GateResult {
  std::vector<Judgement> judgements;
  std::vector<Baseline::Key> not_run;  // In the baseline, but in no sample.

  bool passed() const;
};

GateResult judge(std::span<const Sample> samples, const GateRules& rules);

// A failed verdict in a line.
std::string describe_failure(const Verdict& verdict);

}  // namespace raftsim::study
