#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "sim/input/document.h"
#include "sim/loader/bundled.h"

namespace raftsim::loader {

// A scenario or policy file, parsed but not yet interpreted.
struct Source {
  input::Node root;
  std::string default_name;
  std::filesystem::path folder;  // What its relative paths start from.

  bool is_policy() const;
};

Source parse_source(std::string_view text, const std::string& path);

// A file if `name` is the path of one from `folder`, and otherwise the bundled file of that name.
Source open_source(const std::string& name, const std::filesystem::path& folder, std::span<const BundledFile> bundled,
                   std::string_view kind, const input::Place& asked_at);

}  // namespace raftsim::loader
