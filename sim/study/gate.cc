#include "sim/study/gate.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace raftsim::study {
namespace {

// One finding for each thing that failed, with the first seed that shows it.
void add_failed_seeds(const Sample& sample, std::vector<Finding>& findings) {
  struct Tally {
    const Verdict* first;
    std::uint64_t seed;
    std::set<std::uint64_t> seeds;
  };
  std::vector<Tally> tallies;
  for (const Outcome& outcome : sample.outcomes) {
    for (const Verdict& failure : outcome.failures) {
      auto tally =
          std::ranges::find_if(tallies, [&](const Tally& seen) { return seen.first->subject == failure.subject; });
      if (tally == tallies.end()) tally = tallies.insert(tally, {&failure, outcome.seed});
      tally->seeds.insert(outcome.seed);
    }
  }
  for (const Tally& tally : tallies) {
    findings.push_back(
        {fmt::format("{} ({} of {} seeds)", describe_failure(*tally.first), tally.seeds.size(), sample.outcomes.size()),
         sample.invocation.replay_command(tally.seed)});
  }
}

std::string describe_regression(const Regression& regression) {
  const scenario::QuantityInfo& info = info_of(regression.metric);
  const bool is_share =
      regression.figure == "never" || (regression.figure == "mean" && info.type == scenario::ValueType::kBoolean);
  const scenario::ValueType type = is_share ? scenario::ValueType::kShare : info.type;
  const std::string figure = regression.figure == "never" ? "null" : std::string(regression.figure);
  return fmt::format("{} regressed: {} from {} to {}", info.name,
                     is_share ? (figure == "null" ? "seeds where it is null" : "share") : figure,
                     describe(regression.before, type), describe(regression.after, type));
}

Judgement judge_one(const Sample& sample, const GateRules& rules) {
  Judgement judgement{&sample};
  const auto seeds = static_cast<double>(sample.outcomes.size());
  if (static_cast<double>(sample.passed_seeds()) < rules.least_pass_share * seeds - 1e-9)
    add_failed_seeds(sample, judgement.findings);
  for (const Verdict& verdict : sample.judge_expectations()) {
    if (!verdict.passed)
      judgement.findings.push_back({describe_failure(verdict), sample.invocation.replay_command(sample.worst().seed)});
  }
  if (!rules.baseline) return judgement;
  const auto entry = rules.baseline->entries.find({sample.scenario, sample.policy});
  judgement.is_new_to_baseline = entry == rules.baseline->entries.end();
  if (judgement.is_new_to_baseline) return judgement;
  judgement.regressions = find_regressions(sample, entry->second, rules.baseline->seeds, rules.tolerance);
  for (const Regression& regression : judgement.regressions) {
    judgement.findings.push_back(
        {describe_regression(regression), sample.invocation.replay_command(regression.worst_seed)});
  }
  return judgement;
}

}  // namespace

std::string describe_failure(const Verdict& verdict) {
  switch (verdict.kind) {
    case Verdict::Kind::kExpectation: return fmt::format("expected {}, found {}", verdict.subject, verdict.actual);
    case Verdict::Kind::kEvent: return fmt::format("{} failed: {}", verdict.subject, verdict.actual);
    case Verdict::Kind::kSafety: break;
  }
  return fmt::format("safety violation: {} = {}", verdict.subject, verdict.actual);
}

bool GateResult::passed() const { return std::ranges::all_of(judgements, &Judgement::passed); }

GateResult judge(std::span<const Sample> samples, const GateRules& rules) {
  GateResult result;
  std::set<Baseline::Key> run;
  for (const Sample& sample : samples) {
    result.judgements.push_back(judge_one(sample, rules));
    run.emplace(sample.scenario, sample.policy);
  }
  if (!rules.baseline) return result;
  for (const auto& entry : rules.baseline->entries) {
    if (!run.contains(entry.first)) result.not_run.push_back(entry.first);
  }
  return result;
}

}  // namespace raftsim::study
