#include "model/base/dice.h"

#include <bit>

namespace raftsim {

// -ln(u) in fixed point, because libm's logarithm differs between processors.
Duration Roll::exponential(Duration mean) const {
  constexpr unsigned kFractionBits = 32;
  constexpr std::uint64_t kLnTwo = 0xb17217f8;  // ln 2, scaled by 2^32.

  const std::uint64_t uniform = bits_ | 1U;
  const auto zeros = static_cast<unsigned>(std::countl_zero(uniform));
  // Squaring a mantissa in [1, 2) shifts the next bit of its base-2 logarithm into view.
  std::uint64_t mantissa = (uniform << zeros) >> 32U;
  std::uint64_t log_of_mantissa = 0;
  for (unsigned bit = 0; bit < kFractionBits; ++bit) {
    mantissa = (mantissa * mantissa) >> 31U;
    const std::uint64_t overflow = mantissa >> 32U;
    log_of_mantissa = (log_of_mantissa << 1U) | overflow;
    mantissa >>= overflow;
  }
  const __uint128_t minus_log2 = (std::uint64_t{zeros + 1} << kFractionBits) - log_of_mantissa;
  const __uint128_t scaled = minus_log2 * kLnTwo * static_cast<std::uint64_t>(mean.count());
  return Duration{static_cast<std::int64_t>(scaled >> (2 * kFractionBits))};
}

}  // namespace raftsim
