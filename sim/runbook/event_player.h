#pragma once

#include <deque>
#include <list>

#include "sim/runbook/runner.h"
#include "sim/runbook/schedule.h"

namespace raftsim::runbook {

// Plays a scenario's events. An event with `at` or a repeat begins a chain, which the events after it
// continue. Chains run side by side, and a chain repeats as a whole.
class EventPlayer {
 public:
  // `on_all_done` is called once, when the last event that does not repeat has ended.
  EventPlayer(const scenario::Scenario& scenario, Observer& observer, std::function<void()> on_all_done);

  // Failed events, and then those that should have ended by now and have not.
  std::vector<Failure> failures() const;

 private:
  struct Chain {
    Chain(std::span<const scenario::Step> events, engine::Signal& signal) : steps(events), flow(signal) {}

    std::span<const scenario::Step> steps;
    engine::Flow flow;
    std::optional<Schedule> schedule;
    bool has_begun = false;
  };

  struct Performance {
    Performer performer;
    std::unique_ptr<Runner> runner;
    std::size_t chain;
  };

  void arm(std::size_t chain);
  void perform(std::size_t chain);
  void on_chain_done(std::size_t chain);

  const scenario::Scenario& scenario_;
  Observer& observer_;
  std::function<void()> on_all_done_;
  std::deque<Chain> chains_;
  std::list<Performance> performances_;
  std::size_t chains_left_ = 0;
  std::vector<Failure> failures_;
};

}  // namespace raftsim::runbook
