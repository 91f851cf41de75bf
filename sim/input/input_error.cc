#include "sim/input/input_error.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace raftsim::input {
namespace {

constexpr std::size_t kLongestQuote = 60;

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t column = 1; column < row.size(); ++column) {
      const bool same =
          std::tolower(static_cast<unsigned char>(letter)) == std::tolower(static_cast<unsigned char>(to[column - 1]));
      const std::size_t best = std::min({row[column] + 1, row[column - 1] + 1, diagonal + (same ? 0 : 1)});
      diagonal = std::exchange(row[column], best);
    }
  }
  return row.back();
}

}  // namespace

Place whole(std::string source) { return {std::make_shared<const std::string>(std::move(source))}; }

std::string to_string(const Place& place) {
  const std::string source = place.source ? *place.source : "input";
  return place.line == 0 ? source : fmt::format("{}:{}:{}", source, place.line, place.column);
}

InputError::InputError(const Place& place, std::string_view problem)
    : std::runtime_error(fmt::format("{}: {}", to_string(place), problem)) {}

std::string_view closest_name(std::string_view written, std::span<const std::string_view> known) {
  if (written.size() > 2 * kLongestQuote) return {};
  std::string_view best;
  std::size_t best_distance = written.size() < 4 ? 2 : 3;
  for (const std::string_view name : known) {
    if (const std::size_t distance = edit_distance(written, name); distance < best_distance) {
      best = name;
      best_distance = distance;
    }
  }
  return best;
}

void reject_unknown(const Place& place, std::string_view kind, std::string_view written,
                    std::span<const std::string_view> known) {
  const std::string_view guess = closest_name(written, known);
  const std::string mend =
      guess.empty() ? fmt::format("choose from {}", fmt::join(known, ", ")) : fmt::format("did you mean '{}'?", guess);
  throw InputError(place, fmt::format("unknown {} {}; {}", kind, in_quotes(written), mend));
}

std::string in_quotes(std::string_view text) {
  std::string shown(text.substr(0, kLongestQuote));
  std::ranges::replace_if(
      shown, [](char letter) { return absl::ascii_iscntrl(static_cast<unsigned char>(letter)); }, ' ');
  return fmt::format("'{}{}'", shown, text.size() > kLongestQuote ? "..." : "");
}

}  // namespace raftsim::input
