#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>

namespace raftsim {

// A 64-bit name. Zero means "none", as it does in etcd.
template <typename Tag>
struct Id {
  std::uint64_t value = 0;

  explicit constexpr operator bool() const { return value != 0; }
  friend constexpr auto operator<=>(Id, Id) = default;
};

using MemberId = Id<struct MemberIdTag>;
using ClusterId = Id<struct ClusterIdTag>;

// A position in a sequence. Positions of different sequences do not mix.
template <typename Tag>
struct Position {
  std::uint64_t value = 0;

  friend constexpr auto operator<=>(Position, Position) = default;
  friend constexpr Position operator+(Position from, std::uint64_t steps) { return {from.value + steps}; }
  friend constexpr Position operator-(Position from, std::uint64_t steps) { return {from.value - steps}; }
  friend constexpr std::uint64_t operator-(Position to, Position from) { return to.value - from.value; }
};

// A place where a member runs: one name, one peer URL, one disk. Member ids come and go on it.
struct Slot {
  std::uint8_t value = 0;

  friend constexpr auto operator<=>(Slot, Slot) = default;
};

inline constexpr int kSlotBits = 7;
inline constexpr std::size_t kMaxSlots = std::size_t{1} << kSlotBits;

constexpr Slot slot_at(std::size_t position) { return {static_cast<std::uint8_t>(position)}; }

std::string to_hex(std::uint64_t value);

// Lower case without leading zeros, as etcd prints ids.
template <typename Tag>
std::string to_hex(Id<Tag> id) {
  return to_hex(id.value);
}

}  // namespace raftsim
