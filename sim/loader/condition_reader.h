#pragma once

#include <string>

#include "sim/loader/names.h"

namespace raftsim::loader {

scenario::Condition read_condition(const std::string& text, const input::Place& place, Names& names, Author author);

}  // namespace raftsim::loader
