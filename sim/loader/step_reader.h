#pragma once

#include <vector>

#include "sim/loader/names.h"
#include "sim/loader/reading.h"

namespace raftsim::loader {

using WrittenSteps = google::protobuf::RepeatedPtrField<schema::Step>;

std::vector<scenario::Step> read_steps(const Reading& reading, const WrittenSteps& written, Names& names,
                                       Author author);

// Exactly one of the texts is filled.
scenario::Repeat read_repeat(const Reading& reading, const std::string& every, const std::string& cron,
                             const std::string& mean_interval);

}  // namespace raftsim::loader
