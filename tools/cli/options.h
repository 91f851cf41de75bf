#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "sim/report/format.h"
#include "sim/study/parallel.h"

namespace raftsim::cli {

enum class ExitCode : std::uint8_t { kPassed = 0, kFailed = 1, kBadInput = 2, kSimulatorFault = 3 };

// Passed in, so that tests can drive whole commands.
struct Console {
  std::ostream& out;
  std::ostream& err;
  bool err_is_terminal = false;
};

// Everything that the command line can say. Each command reads its own part.
struct Options {
  std::vector<std::string> paths;
  report::Format format = report::Format::kText;
  bool format_is_given = false;
  std::vector<std::string> settings;
  std::vector<std::string> policies;
  int jobs = 0;

  std::uint64_t seed = 1;
  bool no_skip = false;
  bool full = false;
  std::string logs;

  std::optional<std::uint64_t> seeds;
  std::vector<std::string> variations;

  std::string junit;
  std::string summary;
  std::string baseline;
  bool update_baseline = false;
  std::string tolerance = "10%";
  std::string min_pass = "100%";

  std::optional<study::Shard> shard;
  std::map<std::string, std::string> election;  // By option name, as written, so that a shard can carry them.
  bool recommend = false;
  std::string samples;

  std::string etcd_bin;
  std::string slack = "500ms";
};

inline constexpr std::uint64_t kDefaultSeeds = 20;

}  // namespace raftsim::cli
