#pragma once

#include "model/base/time.h"
#include "model/raft/message.h"

namespace raftsim::world {

// A request id that says who made the request and when. Being keyed by time rather than counted, it
// stays unique across restarts and is the same after a skip.
class Ticket {
 public:
  explicit constexpr Ticket(raft::RequestId id) : bits_(id.value) {}

  static constexpr Ticket for_workload(Slot origin, Instant now) {
    return Ticket({earliest(origin, now) | kWorkloadBit});
  }
  static constexpr Ticket after(Ticket previous, Slot origin, Instant now) {
    return Ticket({std::max(earliest(origin, now), previous.bits_ + kSequenceStep)});
  }

  constexpr raft::RequestId id() const { return {bits_}; }
  constexpr Slot origin() const { return slot_at(bits_ % kMaxSlots); }
  constexpr bool is_workload() const { return (bits_ & kWorkloadBit) != 0; }
  constexpr Instant issued_at() const { return Instant{Duration{bits_ >> kTimeShift}}; }

 private:
  static constexpr std::uint64_t kWorkloadBit = kMaxSlots;
  static constexpr std::uint64_t kSequenceStep = 2 * kWorkloadBit;
  static constexpr unsigned kTimeShift = 14;

  static constexpr std::uint64_t earliest(Slot origin, Instant now) {
    return static_cast<std::uint64_t>(now.time_since_epoch().count()) << kTimeShift | origin.value;
  }

  std::uint64_t bits_;
};

}  // namespace raftsim::world
