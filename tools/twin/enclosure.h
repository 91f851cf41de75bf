#pragma once

#include <functional>
#include <string>

namespace raftsim::twin {

// Does `work` in a process with user, mount and network namespaces of its own, and returns its text or
// passes on its error. From in there no address of this machine can be reached. Its working folder is
// an empty one in memory, which ends with it. All that it starts is gone before this returns, and
// before a signal that ends the program takes effect.
std::string run_enclosed(const std::function<std::string()>& work);

}  // namespace raftsim::twin
