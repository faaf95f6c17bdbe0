// Rounding a float to the nearest 16-bit one. A NaN keeps its leading bits, so that widening and
// narrowing again changes no bit, which the processors' own conversions do not promise.
#pragma once

#include "kernels/items.hpp"
#include "lanewise/core/numbers.hpp"

namespace lanewise::python {

// `bits >> shift`, rounded to the nearest, and from a tie to the even.
LANEWISE_INLINE uint32_t shift_rounding(uint32_t bits, int shift) {
  return (bits + (1U << (shift - 1)) - 1 + (bits >> shift & 1)) >> shift;
}

template <class Narrow>
LANEWISE_INLINE Narrow narrowed(float value) {
  constexpr int fraction = detail::fraction_bits<Narrow>;
  constexpr int shift = 23 - fraction;
  constexpr uint32_t infinity = 0x8000U - (1U << fraction);
  const auto bits = detail::bit_cast<uint32_t>(value);
  const uint32_t magnitude = bits & 0x7fffffffU;
  uint32_t narrow = 0;
  if (magnitude > 0x7f800000U) {
    const uint32_t payload = (magnitude & 0x7fffffU) >> shift;
    narrow = infinity | (payload == 0 ? 1 : payload);
  } else if constexpr (std::is_same_v<Narrow, bfloat16>) {
    narrow = shift_rounding(magnitude, shift);
  } else if (magnitude < 113U << 23) {
    // A denormal half counts in 2^-24, and so does the last place of a float just above 0.5.
    narrow = detail::bit_cast<uint32_t>(detail::bit_cast<float>(magnitude) + 0.5F) - (126U << 23);
  } else {
    narrow = shift_rounding(magnitude - (112U << 23), shift);
    narrow = narrow < infinity ? narrow : infinity;
  }
  return {static_cast<std::uint16_t>(narrow | (bits >> 16 & 0x8000U))};
}

}  // namespace lanewise::python
