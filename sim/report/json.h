#pragma once

#include <string>

#include "sim/report/results.pb.h"
#include "sim/study/gate.h"

namespace raftsim::report {

// To print fields that are zero or empty, protobuf first builds a tree some ten times the size of the text.
enum class Blanks : std::uint8_t { kPrint, kOmit };
std::string to_json(const google::protobuf::Message& message, Blanks blanks = Blanks::kPrint);

void set_value(google::protobuf::Value& field, scenario::Value value,
               scenario::ValueType type = scenario::ValueType::kNumber);
void set_metrics(results::Metrics& message, const study::Metrics& metrics);
void set_summaries(results::Summaries& message, const study::Sample& sample);
void set_verdict(results::Verdict& message, const study::Verdict& verdict);
void add_findings(google::protobuf::RepeatedPtrField<results::Finding>& list, const study::Judgement& judgement);

}  // namespace raftsim::report
