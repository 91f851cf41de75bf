#include "tests/support/measured_row.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "tests/support/simulate.h"

namespace raftsim::testing {

std::string scenario_text(std::string_view version, const Row& row) {
  const std::string events =
      absl::StrReplaceAll(row.events, {{"TIMEOUT", "fails_with: context deadline exceeded"},
                                       {"UNHEALTHY", "fails_with: 'etcdserver: unhealthy cluster'"},
                                       {"NOT_ENOUGH", "fails_with: not enough started members"}});
  return fmt::format(
      "cluster: {{etcd: {}, members: {}, flags: {}}}\nworkload: {{writes_per_second: 0}}\n{}\n"
      "events:\n    - {{at: 12s, move_leader: a}}{}\n",
      version, row.members, row.flags, row.rest, events);
}

void holds_on(std::string_view version, const Row& row) {
  CAPTURE(version);
  expect_passes(scenario_text(version, row));
}

void holds_on_both(const Row& row) {
  holds_on("3.4.14", row);
  holds_on("3.5.30", row);
}

}  // namespace raftsim::testing
