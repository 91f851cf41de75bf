#include "sim/report/json.h"

#include <google/protobuf/util/json_util.h>

#include <array>

namespace raftsim::report {
namespace {

template <typename Field>
Field& field_for(google::protobuf::Message& message, const scenario::QuantityInfo& metric) {
  const google::protobuf::FieldDescriptor* field = message.GetDescriptor()->FindFieldByName(std::string(metric.name));
  SIM_CHECK(field != nullptr);
  return static_cast<Field&>(*message.GetReflection()->MutableMessage(&message, field));
}

}  // namespace

std::string to_json(const google::protobuf::Message& message, Blanks blanks) {
  google::protobuf::util::JsonPrintOptions options;
  options.add_whitespace = true;
  options.always_print_primitive_fields = blanks == Blanks::kPrint;
  options.preserve_proto_field_names = true;
  std::string json;
  SIM_CHECK(google::protobuf::util::MessageToJsonString(message, &json, options).ok());
  return json;
}

void set_value(google::protobuf::Value& field, scenario::Value value, scenario::ValueType type) {
  if (!value) {
    field.set_null_value(google::protobuf::NULL_VALUE);
  } else if (type == scenario::ValueType::kBoolean) {
    field.set_bool_value(*value != 0);
  } else {
    field.set_number_value(*value);
  }
}

void set_metrics(results::Metrics& message, const study::Metrics& metrics) {
  for (const scenario::QuantityInfo& metric : scenario::all_metrics()) {
    set_value(field_for<google::protobuf::Value>(message, metric), study::value_of(metrics, metric.quantity),
              metric.type);
  }
}

void set_summaries(results::Summaries& message, const study::Sample& sample) {
  for (const scenario::QuantityInfo& metric : scenario::all_metrics()) {
    const study::Summary summary = sample.summary(metric.quantity);
    auto& field = field_for<results::Summary>(message, metric);
    set_value(*field.mutable_mean(), summary.mean);
    set_value(*field.mutable_p50(), summary.p50);
    set_value(*field.mutable_p99(), summary.p99);
    field.set_measured(static_cast<double>(summary.measured));
    if (!summary.ci95) continue;
    field.add_ci95(summary.ci95->low);
    field.add_ci95(summary.ci95->high);
  }
}

void set_verdict(results::Verdict& message, const study::Verdict& verdict) {
  constexpr std::array kKinds = {"expectation", "event", "safety"};
  message.set_kind(kKinds.at(static_cast<std::size_t>(verdict.kind)));
  message.set_subject(verdict.subject);
  message.set_passed(verdict.passed);
  message.set_actual(verdict.actual);
}

void add_findings(google::protobuf::RepeatedPtrField<results::Finding>& list, const study::Judgement& judgement) {
  for (const study::Finding& finding : judgement.findings) {
    results::Finding& added = *list.Add();
    added.set_text(finding.text);
    added.set_replay(finding.replay_command);
  }
}

}  // namespace raftsim::report
