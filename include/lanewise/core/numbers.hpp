// The number types that serve as keys, and how each widens to one of six.
#pragma once

#include <limits>
#include <type_traits>

#include "lanewise/core/config.hpp"

// CUDA's 16-bit floats, declared so that they are keys without their headers being included.
struct __half;         // NOLINT(bugprone-reserved-identifier)
struct __nv_bfloat16;  // NOLINT(bugprone-reserved-identifier)

namespace lanewise {

/// The bits of an IEEE half-precision float, for programs that do not have CUDA's `__half`.
struct float16 {
  std::uint16_t bits;
};

/// The bits of a bfloat16, for programs that do not have CUDA's `__nv_bfloat16`.
struct bfloat16 {
  std::uint16_t bits;
};

namespace detail {

template <class To, class From>
LANEWISE_INLINE To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

// The stored bits of a float's significand; 0 for every other type.
template <class T>
inline constexpr int fraction_bits = 0;
template <>
inline constexpr int fraction_bits<double> = 52;
template <>
inline constexpr int fraction_bits<float> = 23;
template <>
inline constexpr int fraction_bits<float16> = 10;
template <>
inline constexpr int fraction_bits<__half> = 10;
template <>
inline constexpr int fraction_bits<bfloat16> = 7;
template <>
inline constexpr int fraction_bits<__nv_bfloat16> = 7;

template <class T>
concept real = fraction_bits<T> != 0;

template <class T>
concept integer = std::is_integral_v<T> && sizeof(T) <= 8;

template <class T>
concept number = integer<T> || real<T>;

// An integer that can be a position, a count or an id.
template <class T>
concept index_integer = integer<T> && !std::is_same_v<T, bool>;

template <size_t Bytes>
using unsigned_of_size = std::conditional_t<
    Bytes == 1, std::uint8_t,
    std::conditional_t<Bytes == 2, std::uint16_t,
                       std::conditional_t<Bytes == 4, std::uint32_t, std::uint64_t>>>;

template <class T>
using bits_t = unsigned_of_size<sizeof(T)>;

// `condition ? a : b` for a condition that is a coin toss, on which g++ must not branch.
template <class T>
LANEWISE_INLINE T choose(bool condition, T a, T b) {
#ifndef __CUDA_ARCH__
  if constexpr (sizeof(T) <= 8) {
    const auto others = bit_cast<bits_t<T>>(b);
    const bits_t<T> mask = -static_cast<bits_t<T>>(condition);
    return bit_cast<T>(others ^ (mask & (bit_cast<bits_t<T>>(a) ^ others)));
  } else
#endif
    return condition ? a : b;
}

// The 32- or 64-bit type that holds every value of T.
template <class T>
using wide_t = std::conditional_t<
    real<T>, std::conditional_t<sizeof(T) == 8, double, float>,
    std::conditional_t<std::is_unsigned_v<T> && sizeof(T) >= 4, bits_t<T>,
                       std::conditional_t<sizeof(T) == 8, std::int64_t, std::int32_t>>>;

LANEWISE_INLINE float float16_to_float(std::uint32_t bits) {
  const std::uint32_t magnitude = bits & 0x7fffU;
  std::uint32_t wide = (magnitude << 13) + (magnitude >= 0x7c00U ? 224U << 23 : 112U << 23);
  if (magnitude < 0x400U) wide = bit_cast<std::uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
  return bit_cast<float>(wide | (bits & 0x8000U) << 16);
}

template <number T>
LANEWISE_INLINE wide_t<T> widen(const T& value) {
  if constexpr (fraction_bits<T> == 10) {
    return float16_to_float(bit_cast<std::uint16_t>(value));
  } else if constexpr (fraction_bits<T> == 7) {
    return bit_cast<float>(std::uint32_t{bit_cast<std::uint16_t>(value)} << 16);
  } else {
    return value;
  }
}

// Whether every From is also a To.
template <class From, class To>
constexpr bool converts_without_loss() {
  if constexpr (std::is_arithmetic_v<From> && std::is_arithmetic_v<To>) {
    using from = std::numeric_limits<From>;
    using to = std::numeric_limits<To>;
    return from::digits <= to::digits && (to::is_signed || !from::is_signed) &&
           (from::is_integer || !to::is_integer);
  } else if constexpr (real<From> || real<To>) {
    return std::is_convertible_v<From, To> && fraction_bits<From> != 0 &&
           (std::is_same_v<From, To> || (real<To> && sizeof(To) > sizeof(From)));
  } else {
    return std::is_convertible_v<From, To>;
  }
}

}  // namespace detail
}  // namespace lanewise
