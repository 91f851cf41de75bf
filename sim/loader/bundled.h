#pragma once

#include <span>
#include <string_view>

namespace raftsim::loader {

// A file of `scenarios/`, compiled in so that its name works from any folder.
struct BundledFile {
  std::string_view name;
  std::string_view path;
  std::string_view text;
};

std::span<const BundledFile> bundled_scenarios();
std::span<const BundledFile> bundled_policies();

}  // namespace raftsim::loader
