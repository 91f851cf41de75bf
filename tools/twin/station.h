#pragma once

#include <cstddef>

#include "model/base/ids.h"
#include "tools/twin/descriptor.h"

namespace raftsim::twin {

// What the kernel puts before each frame on a wire: the checksum and segmenting that it has left undone.
inline constexpr std::size_t kOffloadHeaderSize = 10;

// A new network namespace with one address. All that it sends to another address comes out on its wire,
// and it receives only what is written there.
class Station {
 public:
  explicit Station(Slot slot);

  // Until then, every try to reach another address fails at once.
  void bring_up() const;
  // Moves the calling thread in.
  void enter() const;

  int network_namespace() const { return namespace_.get(); }
  int wire() const { return wire_.get(); }

 private:
  void furnish(Slot slot);

  Descriptor namespace_;
  Descriptor wire_;
};

}  // namespace raftsim::twin
