#pragma once

#include <span>
#include <string>

#include "sim/study/gate.h"

// How samples show in the tables of `compare` and `check`.
namespace raftsim::report {

// The mean, with the half-width of its 95% interval where that is not zero.
std::string mean_cell(const study::Sample& sample, scenario::Quantity metric);
// "p50 / p99".
std::string percentile_cell(const study::Sample& sample, scenario::Quantity metric);
// "20/20".
std::string passed_cell(const study::Sample& sample);

// One row for each sample, with the mean, interval, p50 and p99 of every metric.
std::string samples_as_csv(std::span<const study::Judgement> judgements);

}  // namespace raftsim::report
