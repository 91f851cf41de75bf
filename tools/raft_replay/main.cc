// Replays a recording of etcd's raft library, read from standard input, on raftsim's Raft core.

#include <fmt/core.h>

#include <iostream>
#include <map>
#include <string>

#include "tools/raft_replay/replayed_node.h"

namespace raftsim::replay {
namespace {

constexpr int kMatch = 0;
constexpr int kMismatch = 1;
constexpr int kBadInput = 2;

Json expected_outputs(const Json& line) {
  Json expected = Json::object();
  for (const char* key : {"state", "refused", "snapshot", "persist", "apply", "send", "reads", "config"}) {
    if (line.contains(key)) expected[key] = line.at(key);
  }
  drop_defaults(expected);
  return expected;
}

void print_difference(const Json& expected, const Json& actual) {
  Json keys = expected;
  keys.update(actual);
  for (const auto& field : keys.items()) {
    const Json recorded = expected.value(field.key(), Json{});
    const Json replayed = actual.value(field.key(), Json{});
    if (recorded == replayed) continue;
    fmt::print("  {}\n    recorded: {}\n    replayed: {}\n", field.key(), recorded.dump(), replayed.dump());
  }
}

int replay(std::istream& input) {
  Codec codec;
  std::optional<raft::Options> options;
  std::map<std::uint64_t, ReplayedNode> nodes;
  std::size_t line_number = 0;
  std::size_t calls = 0;
  for (std::string text; std::getline(input, text);) {
    ++line_number;
    if (text.find_first_not_of(" \t\r") == std::string::npos) continue;
    try {
      const Json line = Json::parse(text);
      if (!options) {
        options = options_from(line.at("options"));
        continue;
      }
      const std::uint64_t id = line.at("node");
      const Json actual = nodes.try_emplace(id, MemberId{id}, *options, codec).first->second.call(line);
      ++calls;
      if (const Json expected = expected_outputs(line); actual != expected) {
        fmt::print("line {} differs: {}\n", line_number, text);
        print_difference(expected, actual);
        return kMismatch;
      }
    } catch (const SimulatorFault& fault) {
      fmt::print("line {} differs: {}\n  the core refused it: {}\n", line_number, text, fault.what());
      return kMismatch;
    } catch (const std::exception& error) {
      fmt::print(stderr, "line {} is not part of an uncompressed recording: {}\n", line_number, error.what());
      return kBadInput;
    }
  }
  if (calls == 0) {
    fmt::print(stderr, "no calls on standard input; usage: zcat 001.jsonl.gz | raft-replay\n");
    return kBadInput;
  }
  fmt::print("all {} calls match\n", calls);
  return kMatch;
}

}  // namespace
}  // namespace raftsim::replay

int main() {
  std::ios::sync_with_stdio(false);
  return raftsim::replay::replay(std::cin);
}
