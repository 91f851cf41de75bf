#pragma once

#include <chrono>

namespace raftsim {

using Duration = std::chrono::microseconds;

// Simulated time, counted from the start of the run.
struct SimulatedClock {};
using Instant = std::chrono::time_point<SimulatedClock, Duration>;

inline constexpr Instant kStartOfRun{};
inline constexpr Instant kNever = Instant::max();

using std::chrono_literals::operator""us;
using std::chrono_literals::operator""ms;
using std::chrono_literals::operator""s;
using std::chrono_literals::operator""min;
using std::chrono_literals::operator""h;

// The first of `origin`, `origin + period`, ... that is not before `earliest`.
constexpr Instant next_on_grid(Instant origin, Duration period, Instant earliest) {
  if (earliest <= origin) return origin;
  return origin + period * ((earliest - origin + period - 1us) / period);
}

constexpr double to_seconds(Duration duration) { return static_cast<double>(duration.count()) / 1e6; }
constexpr double to_seconds(Instant instant) { return to_seconds(instant - kStartOfRun); }

}  // namespace raftsim
