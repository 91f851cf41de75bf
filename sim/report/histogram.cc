#include "sim/report/histogram.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace raftsim::report {
namespace {

// The last bin also takes the slowest thousandth, so that one outlier does not flatten the rest.
std::vector<std::size_t> count_into_bins(const study::Distribution& times, double from, double width,
                                         std::size_t bins) {
  std::vector<std::size_t> counts(bins);
  for (const double time : times.sorted())
    ++counts[std::min(static_cast<std::size_t>(std::max(time - from, 0.0) / width), bins - 1)];
  return counts;
}

// The least of 1, 2 or 5 times a power of ten that is no less than `least`.
double round_width(double least) {
  for (double microseconds = 1;; microseconds *= 10) {
    for (const double factor : {1.0, 2.0, 5.0}) {
      if (factor * microseconds / 1000 >= least) return factor * microseconds / 1000;
    }
  }
}

}  // namespace

std::string histogram(const study::Distribution& times) {
  constexpr std::size_t kLongestBar = 50;
  constexpr double kMostBins = 16;
  const double width = round_width((times.percentile(99.9) - times.sorted().front()) / kMostBins);
  const double from = std::floor(times.sorted().front() / width) * width;
  const auto counts =
      count_into_bins(times, from, width, static_cast<std::size_t>((times.percentile(99.9) - from) / width) + 1);
  const std::size_t tallest = std::ranges::max(counts);
  std::string out;
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    out += fmt::format("  {:>7g}{} ms {:>5.1f}% {}\n", from + static_cast<double>(bin) * width,
                       bin + 1 == counts.size() ? '+' : ' ',
                       100.0 * static_cast<double>(counts[bin]) / static_cast<double>(times.size()),
                       std::string((counts[bin] * kLongestBar + tallest - 1) / tallest, '#'));
  }
  return out;
}

std::string sparkline(const study::Distribution& times) {
  constexpr std::size_t kBins = 12;
  constexpr std::array kLevels = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const double from = times.sorted().front();
  const auto counts = count_into_bins(times, from, std::max(times.percentile(99.9) - from, 0.001) / kBins, kBins);
  const std::size_t tallest = std::ranges::max(counts);
  std::string out;
  for (const std::size_t count : counts) out += kLevels.at((count * (kLevels.size() - 1) + tallest - 1) / tallest);
  return out;
}

}  // namespace raftsim::report
