#include "tools/twin/agreement_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/report/json.h"
#include "sim/report/table.h"
#include "sim/report/wording.h"

namespace raftsim::twin {
namespace {

using report::Table;
using scenario::Value;
using scenario::ValueType;

Value value_in(const google::protobuf::Value& field) {
  if (field.has_bool_value()) return field.bool_value();
  return field.has_number_value() ? Value{field.number_value()} : std::nullopt;
}

std::string simulated_text(const agreement::Outcomes& outcomes) {
  if (outcomes.simulated_size() == 1) return outcomes.simulated(0).outcome();
  std::vector<std::string> shares;
  for (const agreement::Outcomes::Share& share : outcomes.simulated())
    shares.push_back(fmt::format("{} {:.3g}%", share.outcome(), 100 * share.share()));
  return fmt::format("{}", fmt::join(shares, ", "));
}

std::string simulated_text(const agreement::Range& range, ValueType type) {
  const std::string low = describe(value_in(range.low()), type);
  const std::string high = describe(value_in(range.high()), type);
  const std::string span = low == high ? low : low + (type == ValueType::kBoolean ? " or " : " to ") + high;
  return range.null_share() > 0 && range.null_share() < 1 ? span + ", or null" : span;
}

std::string verdict_on(const agreement::Outcomes& outcomes) { return outcomes.agreed() ? "yes" : "NO"; }

std::string verdict_on(const agreement::Range& range) {
  if (range.within()) return "yes";
  return range.agreed() ? "near" : "NO";
}

Table step_table(const agreement::Agreement& result) {
  Table table({"step", "simulated", "real", "simulated time", "real time", "agree"});
  for (const agreement::Step& step : result.steps()) {
    const agreement::Outcomes& outcome = step.outcome();
    Table::Row row = {step.text(), simulated_text(outcome), outcome.real(), "", "", verdict_on(outcome)};
    if (!outcome.agreed() && !step.real_error().empty()) row[2] = step.real_error();
    if (step.has_duration()) {
      row[3] = simulated_text(step.duration(), ValueType::kDuration);
      row[4] = describe(value_in(step.duration().real()), ValueType::kDuration);
      row[5] = verdict_on(step.duration());
    }
    table.add(std::move(row));
  }
  return table;
}

Table expectation_table(const agreement::Agreement& result) {
  Table table({"expectation", "simulated", "real", "agree"});
  for (const agreement::Expectation& expectation : result.expectations()) {
    const agreement::Outcomes& outcome = expectation.outcome();
    table.add({expectation.text(), simulated_text(outcome),
               fmt::format("{} ({})", outcome.real(), expectation.real_values()), verdict_on(outcome)});
  }
  return table;
}

Table metric_table(const agreement::Agreement& result) {
  Table table({"metric", "simulated", "real", "agree"});
  for (const agreement::Metric& metric : result.metrics()) {
    const ValueType type =
        std::ranges::find(scenario::all_metrics(), metric.name(), &scenario::QuantityInfo::name)->type;
    const agreement::Range& range = metric.value();
    table.add({metric.name(), simulated_text(range, type), describe(value_in(range.real()), type), verdict_on(range)});
  }
  return table;
}

std::string render_csv(const agreement::Agreement& result) {
  Table table({"kind", "subject", "simulated", "simulated_low", "simulated_high", "real", "allowance", "agree"});
  const auto add_outcomes = [&](const char* kind, const std::string& subject, const agreement::Outcomes& outcomes) {
    table.add({kind, subject, simulated_text(outcomes), "", "", outcomes.real(), "", verdict_on(outcomes)});
  };
  const auto add_range = [&](const char* kind, const std::string& subject, const agreement::Range& range) {
    table.add({kind, subject, "", report::plain_number(value_in(range.low())),
               report::plain_number(value_in(range.high())), report::plain_number(value_in(range.real())),
               report::plain_number(range.allowance()), verdict_on(range)});
  };
  for (const agreement::Step& step : result.steps()) {
    add_outcomes("step", step.text(), step.outcome());
    if (step.has_duration()) add_range("duration", step.text(), step.duration());
  }
  for (const agreement::Expectation& row : result.expectations())
    add_outcomes("expectation", row.text(), row.outcome());
  for (const agreement::Metric& metric : result.metrics()) add_range("metric", metric.name(), metric.value());
  return table.csv();
}

std::string conclusion_of(const agreement::Agreement& result) {
  if (result.agreed()) return "AGREE: real etcd did nothing that the simulator did not.";
  return fmt::format("DISAGREE on {}.", report::listed({result.disagreements().begin(), result.disagreements().end()}));
}

}  // namespace

std::string render(const agreement::Agreement& result, report::Format format) {
  if (format == report::Format::kJson) return report::to_json(result);
  if (format == report::Format::kCsv) return render_csv(result);
  std::vector<Table> tables;
  if (!result.steps().empty()) tables.push_back(step_table(result));
  if (!result.expectations().empty()) tables.push_back(expectation_table(result));
  tables.push_back(metric_table(result));

  const std::string title =
      fmt::format("{}, policy {}: {} against one run of real etcd {}", result.scenario(), result.policy(),
                  report::counted(static_cast<std::uint64_t>(result.seeds()), "simulated seed"), result.etcd());
  const bool is_markdown = format == report::Format::kMarkdown;
  const auto plain = is_markdown ? report::markdown_text : report::printable;
  std::string text = (is_markdown ? "## " : "") + plain(title) + "\n\n";
  for (const Table& table : tables) text += (is_markdown ? table.markdown() : table.text("  ")) + "\n";
  return text + "'near' is outside the simulated range, by no more than a busy machine explains.\n\n" +
         plain(conclusion_of(result)) + "\n";
}

}  // namespace raftsim::twin
