#pragma once

#include "model/base/time.h"

namespace raftsim::platform {

// The kubelet's CrashLoopBackOff. An exit with code 0 backs off like any other.
class RestartBackoff {
 public:
  // The wait before the next start, counted from the exit of a container that ran for `lifetime`.
  Duration after_exit(Duration lifetime);

 private:
  Duration next_{};
};

}  // namespace raftsim::platform
