#pragma once

#include "sim/loader/reading.h"

namespace raftsim::loader {

scenario::Release read_install(const Reading& reading);
// The step's values go over those of the install.
scenario::Release read_upgrade(const Reading& reading, const schema::Step& upgrade);

}  // namespace raftsim::loader
