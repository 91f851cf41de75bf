#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tests/support/command.h"

namespace raftsim::testing {

// The folder that tools/scripts/fetch-etcd fills. Where it is absent, or the machine allows no user
// namespaces, the test is reported as skipped.
std::optional<std::string> real_etcd();

// Twins a scenario on real etcd, as JSON, with enough slack for a machine that is busy with other tests.
CommandResult twin_of(std::string_view scenario, const std::string& etcd_bin, std::vector<std::string> options = {});

}  // namespace raftsim::testing
