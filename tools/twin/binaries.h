#pragma once

#include <filesystem>

#include "model/base/version.h"

namespace raftsim::twin {

struct Binaries {
  std::filesystem::path etcd;
  std::filesystem::path etcdctl;
  std::filesystem::path restorer;  // etcdutl where there is one, since etcdctl 3.6 cannot restore.
  Version version;
};

// Asks etcd for its version. Throws input::InputError unless the folder holds a release that is modelled.
Binaries find_binaries(const std::filesystem::path& folder);

}  // namespace raftsim::twin
