#include "sim/study/run.h"

#include <bit>

#include "sim/input/scalars.h"
#include "sim/runbook/event_player.h"
#include "sim/runbook/policy_player.h"
#include "sim/stage/simulated_stage.h"

namespace raftsim::study {
namespace {

using scenario::Quantity;
using Role = MemberState::Role;

constexpr Duration kTimeAfterLastEvent = 10s;
// An event that waits for something that never comes must not hold an open-ended run for ever.
constexpr Duration kLongestOpenEndedWait = 30 * 24h;
constexpr std::size_t kMostFailedEventsListed = 20;

Role role_of(stage::SimulatedStage& stage, Slot slot) {
  const world::Process& host = stage.world().host(slot);
  const platform::Supervisor& supervisor = stage.deployment().member(slot);
  const world::Replica* replica = host.replica();
  if (!host.is_powered()) return Role::kPoweredOff;
  if (replica == nullptr) {
    if (host.is_listening()) return Role::kStarting;
    if (!supervisor.will_restart()) return Role::kStopped;
    return supervisor.restarts() > 0 ? Role::kCrashLooping : Role::kStarting;
  }
  if (replica->is_paused()) return Role::kPaused;
  if (replica->server().is_learner()) return Role::kLearner;
  if (replica->raft().is_leader()) return Role::kLeader;
  return replica->raft().role() == raft::Role::kFollower ? Role::kFollower : Role::kCandidate;
}

void describe_members(stage::SimulatedStage& stage, RunResult& result, Digest& digest) {
  const etcd::Membership& membership = stage.world().status().membership();
  for (const Slot slot : stage.candidates(scenario::Selector::Kind::kAll)) {
    const platform::Supervisor& supervisor = stage.deployment().member(slot);
    MemberState state{.slot = slot,
                      .role = role_of(stage, slot),
                      .is_ready = supervisor.is_ready(),
                      .exit_code = supervisor.exit_code(),
                      .restarts = supervisor.restarts()};
    if (const etcd::Member* listed = membership.find(slot)) state.listed_id = listed->id;
    if (const auto held = stage.world().host(slot).holdings()) {
      state.id = held->id;
      state.id_was_removed = membership.was_removed(held->id);
      state.term = held->hard_state.term;
      state.revision = held->store.revision().value;
      digest.add(held->id.value, held->cluster.value, held->hard_state.term.value, held->hard_state.vote.value,
                 held->hard_state.commit.value, held->log.base().index.value, held->log.last().term.value,
                 held->log.last_index().value, held->store.applied().value,
                 held->store.digest_of_first(held->store.write_count()));
    }
    if (const world::Replica* replica = stage.world().replica(slot)) digest.add(replica->raft().election_timeout());
    digest.add(state.role, state.listed_id.value, state.is_ready, state.exit_code.value_or(-1), state.restarts);
    result.members.push_back(state);
  }
}

void judge(const scenario::Scenario& scenario, const scenario::LeafValues& values, const runbook::EventPlayer& events,
           RunResult& result) {
  for (const runbook::Failure& failure : events.failures()) {
    if (result.verdicts.size() == kMostFailedEventsListed) break;
    const std::string subject =
        std::string(info_of(failure.step->action).name) + " at " + to_string(failure.step->place);
    result.verdicts.push_back({Verdict::Kind::kEvent, false, subject, failure.text});
  }
  for (const scenario::Condition& expectation : scenario.expectations) {
    result.verdicts.push_back(
        {Verdict::Kind::kExpectation, expectation.holds(values), expectation.text(), expectation.actual(values)});
  }
  for (const Quantity violation : scenario::kSafetyViolations) {
    const scenario::Value value = value_of(result.metrics, violation);
    if (value.value_or(0) == 0) continue;
    const bool is_tolerated = std::ranges::count(scenario.tolerated, violation) > 0;
    const scenario::QuantityInfo& info = info_of(violation);
    result.verdicts.push_back(
        {Verdict::Kind::kSafety, is_tolerated, std::string(info.name), describe(value, info.type)});
  }
  for (const scenario::Condition& expectation : scenario.sample_expectations) {
    for (const scenario::Expression* statistic : expectation.leaves()) {
      result.sample_inputs.push_back(evaluate(statistic->operands.front(), values));
    }
  }
}

Instant latest_planned_event(const scenario::Scenario& scenario) {
  Instant latest = kStartOfRun;
  for (const scenario::Step& event : scenario.events) {
    latest =
        std::max(latest, event.at.value_or(latest) + event.after + event.span + event.undo_after.value_or(Duration{}));
    latest = std::min(latest, kStartOfRun + input::kLongestDuration);
  }
  return latest;
}

}  // namespace

RunResult run(const scenario::Scenario& scenario, const world::RunOptions& options) {
  stage::SimulatedStage stage(scenario, options);
  world::World& world = stage.world();
  runbook::Observer observer(stage, scenario.alias_count);
  engine::Alarm end(world.agenda(), [&] { world.stop(); });
  end.set(scenario.duration ? kStartOfRun + *scenario.duration
                            : latest_planned_event(scenario) + kLongestOpenEndedWait);
  const runbook::EventPlayer events(scenario, observer, [&] {
    if (!scenario.duration) end.set_in(kTimeAfterLastEvent);
  });
  const runbook::PolicyPlayer policy(scenario.policy, observer);
  world.run();

  RunResult result{.seed = options.seed, .ended_at = world.now(), .cluster = world.status().cluster()};
  const runbook::Aliases no_aliases;
  const scenario::LeafValues values = observer.values(no_aliases);
  Digest digest;
  for (const scenario::QuantityInfo& metric : scenario::all_metrics()) {
    const scenario::Value value = values({.reading = {metric.quantity}});
    result.metrics.at(static_cast<std::size_t>(metric.quantity)) = value;
    digest.add(value.has_value(), std::bit_cast<std::uint64_t>(value.value_or(0)));
  }
  judge(scenario, values, events, result);
  if (policy.gave_up())
    result.policy_failure = std::string(info_of(policy.gave_up()->step->action).name) + ": " + policy.gave_up()->text;
  describe_members(stage, result, digest);
  for (const Slot slot : world.all_slots()) world.journal().catch_up(slot);

  checks::Timeline& timeline = world.monitor().timeline();
  result.digest = digest.add(timeline.digest(), result.ended_at.time_since_epoch().count()).value();
  result.timeline = timeline.take_entries();
  result.timeline_omitted = timeline.omitted();
  result.events = world.events_handled();
  result.skipped = world.skipper().skipped();
  return result;
}

std::string_view name_of(Role role) {
  constexpr std::array<std::string_view, 9> kNames = {"leader",   "follower",      "candidate", "learner",    "paused",
                                                      "starting", "crash-looping", "stopped",   "powered off"};
  return kNames.at(static_cast<std::size_t>(role));
}

bool RunResult::passed() const { return std::ranges::all_of(verdicts, &Verdict::passed); }

}  // namespace raftsim::study
