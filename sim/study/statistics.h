#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "sim/scenario/quantity.h"

namespace raftsim::study {

struct Interval {
  double low = 0;
  double high = 0;

  bool contains(double value) const { return low <= value && value <= high; }
};

// Numbers from independent trials.
class Distribution {
 public:
  Distribution() = default;
  explicit Distribution(std::vector<double> values);

  std::size_t size() const { return sorted_.size(); }
  std::span<const double> sorted() const { return sorted_; }

  // All of these need at least one value.
  double mean() const { return mean_; }
  // By nearest rank, so it is always a value that occurred.
  double percentile(double percent) const;
  // 95%, by Student's t. A single value gives no spread.
  Interval mean_interval() const;
  // 95%, from the ranks around it. It assumes nothing about the shape.
  Interval percentile_interval(double percent) const;

 private:
  std::vector<double> sorted_;
  double mean_ = 0;
};

// 95%, by Wilson's score, which stays honest at 0 and at 100%.
Interval share_interval(double share, std::size_t trials);

// 95%, for the mean of a Poisson count. Zero gives a one-sided bound.
Interval count_interval(std::uint64_t count);

// One metric over the seeds of a sample.
struct Summary {
  scenario::Value mean;
  scenario::Value p50;
  scenario::Value p99;
  std::optional<Interval> ci95;
  std::size_t measured = 0;  // The seeds on which it was not null.
};

// A null counts as worse than any number: the thing never happened. It makes a percentile that falls
// on it null, and stays out of the mean.
Summary summarise(std::span<const scenario::Value> values, scenario::ValueType type);
scenario::Value percentile_with_nulls(std::span<const scenario::Value> values, double percent);

}  // namespace raftsim::study
