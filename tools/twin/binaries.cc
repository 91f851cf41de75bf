#include "tools/twin/binaries.h"

#include <fmt/core.h>

#include <optional>

#include "model/etcd/rules.h"
#include "tools/twin/child.h"
#include "tools/twin/enclosure.h"

namespace raftsim::twin {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kVersionLabel = "etcd Version: ";
constexpr Duration kLongestWaitForVersion = 20s;

[[noreturn]] void reject(std::string_view problem) { throw input::InputError(input::whole("--etcd-bin"), problem); }

std::optional<fs::path> find_program(const fs::path& folder, const char* name) {
  std::error_code error;
  fs::path path = fs::canonical(folder / name, error);
  if (error || !fs::is_regular_file(path, error) || access(path.c_str(), X_OK) != 0) return std::nullopt;
  return path;
}

fs::path require_program(const fs::path& folder, const char* name) {
  if (const std::optional<fs::path> path = find_program(folder, name)) return *path;
  reject(fmt::format("there is no program '{}' in {}; give the folder that holds etcd and etcdctl", name,
                     input::in_quotes(folder.string())));
}

std::string ask_for_version(const fs::path& etcd) {
  EventLoop loop;
  std::string version;
  bool has_ended = false;
  const Child child(
      loop, {etcd, {"--version"}},
      [&](std::string_view line) {
        if (line.starts_with(kVersionLabel)) version = line.substr(kVersionLabel.size());
      },
      [&](int /*code*/) { has_ended = true; });
  loop.run_until([&] { return has_ended; }, kLongestWaitForVersion);
  return version;
}

}  // namespace

Binaries find_binaries(const fs::path& folder) {
  Binaries binaries{require_program(folder, "etcd"), require_program(folder, "etcdctl")};
  binaries.restorer = find_program(folder, "etcdutl").value_or(binaries.etcdctl);
  const std::optional<Version> version = parse_version(run_enclosed([&] { return ask_for_version(binaries.etcd); }));
  if (!version) reject(fmt::format("{} does not print etcd's version", input::in_quotes(binaries.etcd.string())));
  if (*version < etcd::kOldestSeries) {
    reject(fmt::format("this is etcd {}, and the oldest that is modelled is {}", to_string(*version),
                       to_string(etcd::kOldestSeries)));
  }
  binaries.version = *version;
  return binaries;
}

}  // namespace raftsim::twin
