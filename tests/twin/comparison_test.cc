#include "tools/twin/comparison.h"

#include <catch2/catch.hpp>

#include "tests/support/command.h"
#include "tools/cli/cases.h"
#include "tools/twin/agreement_report.h"
#include "tools/twin/twin.h"

namespace raftsim::testing {
namespace {

using scenario::Quantity;

// A simulated run stands in for the real one, so that each test can change one thing about it.
class StandIn {
 public:
  StandIn() {
    const Scratch scratch;
    const std::string file = scratch.write("scenario.yaml", R"(
events:
  - {at: 8s, kill: leader}
  - {after: 3s, member_add: spare, fails_with: unhealthy cluster}
expect: [writable]
)");
    cases_ = cli::load_cases(loader::open_scenario(file), file, {});
    simulated_ = twin::simulate(cases_.front(), 20, {});
    static_cast<twin::Trace&>(real_) = simulated_.front();
    for (const scenario::Step& step : cases_.front().scenario.events)
      real_.step_texts[&step] = {std::string(info_of(step.action).name)};
  }

  study::RunResult& result() { return real_.result; }
  runbook::StepReport& add() { return real_.steps.at(&cases_.front().scenario.events[1]).front(); }
  scenario::Value& metric(Quantity quantity) { return real_.result.metrics.at(static_cast<std::size_t>(quantity)); }

  agreement::Agreement compared() const { return twin::compare(cases_.front().scenario, simulated_, real_, 500ms); }
  std::string disagreement() const {
    const agreement::Agreement result = compared();
    REQUIRE(result.disagreements_size() == (result.agreed() ? 0 : 1));
    return result.agreed() ? "" : result.disagreements(0);
  }

 private:
  std::vector<study::Case> cases_;
  std::vector<twin::Trace> simulated_;
  twin::RealTrace real_;
};

}  // namespace

TEST_CASE_METHOD(StandIn, "a step must fail with the error that etcd gave, in whatever wrapping", "[twin]") {
  CHECK(disagreement().empty());
  add().outcome = absl::UnavailableError("rpc error: code = Unavailable desc = etcdserver: unhealthy cluster");
  CHECK(disagreement().empty());
  add().outcome = absl::UnavailableError("etcdserver: no leader");
  CHECK(disagreement() == "the outcome of 'member_add'");
}

TEST_CASE_METHOD(StandIn, "a real time may miss the simulated range only by the allowance", "[twin]") {
  add().ended += 300ms;
  CHECK(disagreement().empty());
  CHECK_FALSE(compared().steps(1).duration().within());
  add().ended += 300ms;
  CHECK(disagreement() == "the duration of 'member_add'");
}

TEST_CASE_METHOD(StandIn, "one lost write is a disagreement where no seed loses any", "[twin]") {
  metric(Quantity::kWritesLost) = 1;
  CHECK(disagreement() == "writes_lost");
}

TEST_CASE_METHOD(StandIn, "a number does not agree with a metric that is null on every seed", "[twin]") {
  metric(Quantity::kTimeToFullRedundancy) = 0;
  CHECK(disagreement() == "time_to_full_redundancy");
}

TEST_CASE_METHOD(StandIn, "every format shows an expectation that only real etcd missed", "[twin]") {
  result().verdicts.back() = {study::Verdict::Kind::kExpectation, false, "writable", "false"};
  const agreement::Agreement result = compared();
  CHECK_THAT(twin::render(result, report::Format::kText), Catch::Contains("DISAGREE on the expectation 'writable'"));
  CHECK_THAT(twin::render(result, report::Format::kMarkdown), Catch::Contains("| writable | met | missed"));
  CHECK_THAT(twin::render(result, report::Format::kCsv), Catch::Contains("expectation,writable,met,,,missed,,NO"));
  CHECK(nlohmann::json::parse(twin::render(result, report::Format::kJson))["agreed"] == false);
}

}  // namespace raftsim::testing
