// Integer helpers for index calculations.
#pragma once

#include <type_traits>

#include "lanewise/core/config.hpp"

namespace lanewise::detail {

__extension__ using int128 = __int128;
__extension__ using uint128 = unsigned __int128;

// Unlike std::min and std::max these take values, so device code may pass them constants.
template <class T>
LANEWISE_INLINE constexpr T lesser(T a, std::type_identity_t<T> b) {
  return b < a ? b : a;
}

template <class T>
LANEWISE_INLINE constexpr T greater(T a, std::type_identity_t<T> b) {
  return a < b ? b : a;
}

LANEWISE_INLINE constexpr size_t divide_up(size_t count, size_t step) {
  return count / step + (count % step != 0 ? 1 : 0);
}

LANEWISE_INLINE constexpr size_t round_up(size_t count, size_t step) {
  return (count + step - 1) / step * step;
}

// The number of bits that `value` needs: 0 for 0.
template <class Unsigned>
LANEWISE_INLINE int bit_width(Unsigned value) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(value) <= 4) return 32 - __clz(static_cast<int>(value));
  return 64 - __clzll(static_cast<long long>(value));
#else
  return value == 0 ? 0 : 64 - __builtin_clzll(value);
#endif
}

// Clears the lowest bit that is set, and returns its number.
template <class Unsigned>
LANEWISE_INLINE unsigned take_lowest(Unsigned& bits) {
#ifdef __CUDA_ARCH__
  const int lowest =
      (sizeof(bits) <= 4 ? __ffs(static_cast<int>(bits)) : __ffsll(static_cast<long long>(bits))) -
      1;
#else
  const int lowest = __builtin_ctzll(bits);
#endif
  bits &= bits - 1;
  return static_cast<unsigned>(lowest);
}

LANEWISE_INLINE std::uint32_t multiply_high(std::uint32_t a, std::uint32_t b) {
#ifdef __CUDA_ARCH__
  return __umulhi(a, b);
#else
  return static_cast<std::uint32_t>(std::uint64_t{a} * b >> 32);
#endif
}

// Divides by multiplying, as a 64-bit division costs a GPU some hundred instructions.
// Exact for dividends below 2^63.
class divisor {
 public:
  divisor() = default;

  // A divisor of 0 acts as 1: it belongs to an empty array, where nothing is divided.
  explicit divisor(size_t value)
      : shift_(bit_width(greater(value, 1) - 1)),
        multiplier_(static_cast<size_t>((uint128{1} << (63 + shift_)) / greater(value, 1)) + 1) {}

  LANEWISE_INLINE friend size_t operator/(size_t dividend, const divisor& by) {
#ifdef __CUDA_ARCH__
    return __umul64hi(2 * dividend, by.multiplier_) >> by.shift_;
#else
    return static_cast<size_t>(uint128{2 * dividend} * by.multiplier_ >> 64) >> by.shift_;
#endif
  }

 private:
  int shift_ = 0;
  size_t multiplier_ = 0;
};

// The first position in [low, high) that fails `holds`, or `high`. Stays in range whatever `holds`
// answers.
template <class Position, class Predicate>
LANEWISE_INLINE Position partition_point(Position low, std::type_identity_t<Position> high,
                                         const Predicate& holds) {
  while (low < high) {
    const Position middle = low + (high - low) / 2;
    if (holds(middle)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// `partition_point` over [0, size), in time logarithmic in the answer's distance from `guess`.
template <class Predicate>
LANEWISE_INLINE size_t partition_point_near(size_t guess, size_t size, const Predicate& holds) {
  size_t low = guess;
  size_t high = guess;
  for (size_t step = 1; high < size && holds(high); step *= 2) {
    low = high + 1;
    high = lesser(high + step, size);
  }
  if (high == guess) {
    for (size_t step = 1; low > 0 && !holds(low - 1); step *= 2) {
      high = low - 1;
      low -= lesser(step, low);
    }
  }
  return partition_point(low, high, holds);
}

}  // namespace lanewise::detail
