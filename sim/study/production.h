#pragma once

#include "sim/runbook/event_player.h"
#include "sim/runbook/policy_player.h"
#include "sim/study/run.h"

namespace raftsim::study {

// A scenario's events and policy, played on any stage and then judged. Whoever owns the stage drives its agenda.
class Production {
 public:
  Production(const scenario::Scenario& scenario, runbook::Stage& stage, const runbook::StepListener& listener,
             std::function<void()> on_end);

  // Fills in the end, the metrics and the verdicts.
  RunResult conclude() const;

 private:
  const scenario::Scenario& scenario_;
  runbook::Observer observer_;
  engine::Alarm end_;
  std::optional<runbook::EventPlayer> events_;
  std::optional<runbook::PolicyPlayer> policy_;
};

}  // namespace raftsim::study
