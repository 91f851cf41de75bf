#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

namespace raftsim {

// A release of etcd, Kubernetes or a chart.
struct Version {
  int major = 0;
  int minor = 0;
  int patch = 0;

  Version series() const { return {major, minor, 0}; }
  friend auto operator<=>(const Version&, const Version&) = default;
};

// A version written without its patch level stands for the last release of its series.
inline constexpr int kLatestPatch = 999;

// Reads "3.5.4", "v3.5.4", "3.5" and image tags such as "3.5.4-debian-11-r14".
std::optional<Version> parse_version(std::string_view text);
std::string to_string(Version version);

}  // namespace raftsim
