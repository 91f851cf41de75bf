#pragma once

#include "sim/loader/source.h"

namespace raftsim::loader {

// Turns an entry of `policies` into one that stands alone: the file that it `use`s, with parameters
// filled in, under the entry's own keys.
input::Node resolve_policy(input::Node entry, const std::filesystem::path& folder);

// A policy file with the defaults of its parameters filled in.
input::Node with_default_parameters(const Source& policy);

}  // namespace raftsim::loader
