#pragma once

#include <cstdint>
#include <string_view>

namespace raftsim {

// A bijection in which every input bit affects every output bit (the SplitMix64 finaliser).
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

constexpr std::uint64_t combine(std::uint64_t state, std::uint64_t value) {
  return scramble(state + (value + 1) * 0x9e3779b97f4a7c15U);
}

// A fingerprint that is the same on every machine and in every process, unlike the library hashes.
class Digest {
 public:
  template <typename... Numbers>
  constexpr Digest& add(Numbers... numbers) {
    ((state_ = combine(state_, static_cast<std::uint64_t>(numbers))), ...);
    return *this;
  }

  constexpr Digest& add_text(std::string_view text) {
    for (const char letter : text) add(static_cast<unsigned char>(letter));
    return add(text.size());
  }

  constexpr std::uint64_t value() const { return state_; }

 private:
  std::uint64_t state_ = 0;
};

}  // namespace raftsim
