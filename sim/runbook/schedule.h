#pragma once

#include <functional>

#include "sim/engine/agenda.h"
#include "sim/scenario/scenario.h"

namespace raftsim::runbook {

// Calls back at each time of a repeat. Rare faults are planned arrivals, never a coin tossed each tick.
class Schedule {
 public:
  Schedule(engine::Agenda& agenda, const scenario::Scenario& scenario, const scenario::Repeat& repeat, Dice luck,
           std::function<void()> occur);

  // With `is_first_time`, an interval's first turn is `from` itself rather than one interval later.
  void start(Instant from, bool is_first_time);

 private:
  void plan_after(Instant time);

  const scenario::Scenario& scenario_;
  const scenario::Repeat& repeat_;
  Dice luck_;
  std::uint64_t turns_ = 0;
  engine::Alarm alarm_;
};

}  // namespace raftsim::runbook
