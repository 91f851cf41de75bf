#pragma once

#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "sim/study/sample.h"

namespace raftsim::study {

// The figures that later checks must not fall behind.
struct Baseline {
  struct Figures {
    scenario::Value mean;
    scenario::Value worst;
    double never = 0;  // The share of seeds on which the metric was null.
  };
  using Key = std::pair<std::string, std::string>;  // Scenario, policy.
  using Entry = std::map<scenario::Quantity, Figures>;

  std::uint64_t seeds = 0;
  std::map<Key, Entry> entries;
};

struct Regression {
  scenario::Quantity metric;
  std::string_view figure;  // "mean", "worst" or "never".
  scenario::Value before;
  scenario::Value after;
  std::uint64_t worst_seed = 0;
};

inline constexpr double kDefaultTolerance = 0.1;

// Over the sample's first `seeds` seeds, so that the same runs are compared however many there are.
Baseline::Entry baseline_entry(const Sample& sample, std::uint64_t seeds);
// `tolerance` is a share of the old value. Safety violations get none.
std::vector<Regression> find_regressions(const Sample& sample, const Baseline::Entry& before, std::uint64_t seeds,
                                         double tolerance);

Baseline read_baseline(std::string_view text, const std::string& path);
std::string write_baseline(const Baseline& baseline);

}  // namespace raftsim::study
