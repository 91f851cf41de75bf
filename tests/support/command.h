#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

namespace raftsim::testing {

struct CommandResult {
  int exit_code = 0;
  std::string out;
  std::string err;

  nlohmann::json json() const { return nlohmann::json::parse(out); }
};

// Runs the program in this process.
CommandResult raftsim(std::vector<std::string> arguments);
// Runs a line of bash in `folder`, with the built programs on the path. Both outputs go to `out`.
CommandResult shell(const std::string& line, const std::filesystem::path& folder);

// A temporary folder that goes away with the test.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const std::filesystem::path& folder() const { return folder_; }
  std::string path(const std::string& name) const { return folder_ / name; }
  std::string write(const std::string& name, std::string_view text) const;
  std::string read(const std::string& name) const;

 private:
  std::filesystem::path folder_;
};

std::filesystem::path project_path(const std::string& relative);
// Reference data that is kept beside the checkout. Where it is absent, the test is reported as skipped.
std::optional<std::filesystem::path> shared_path(const std::string& relative);

}  // namespace raftsim::testing
