#include "model/platform/restart_backoff.h"

#include <algorithm>
#include <utility>

namespace raftsim::platform {

Duration RestartBackoff::after_exit(Duration lifetime) {
  constexpr Duration kFirst = 10s;
  constexpr Duration kLongest = 300s;
  constexpr Duration kForgivenAfter = 10min;
  if (lifetime >= kForgivenAfter) next_ = {};
  return std::exchange(next_, std::clamp(2 * next_, kFirst, kLongest));
}

}  // namespace raftsim::platform
