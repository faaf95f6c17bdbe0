// The functors behind `kernels::product`.
#pragma once

#include <bit>

#include "kernels/dispatch.hpp"
#include "kernels/narrow_floats.hpp"
#include "kernels/outer.hpp"
#include "lanewise/outer.hpp"

namespace lanewise::python::kernels {

using detail::bit_cast;
using detail::bits_t;

template <class T>
struct flipped {
  bits_t<T> flip;

  LANEWISE_INLINE T operator()(bits_t<T> bits) const { return bit_cast<T>(bits ^ flip); }
};

template <class T>
LANEWISE_INLINE T kept_and_flipped(T value, bits_t<T> keep, bits_t<T> flip) {
  return bit_cast<T>((bit_cast<bits_t<T>>(value) & keep) ^ flip);
}

template <primitive Operation, class T>
LANEWISE_INLINE T apply(T a, T b) {
  if constexpr (Operation == primitive::add) {
    return a + b;
  } else if constexpr (Operation == primitive::multiply) {
    return a * b;
  } else if constexpr (Operation == primitive::distance) {
    return detail::greater(a, b) - detail::lesser(a, b);
  } else if constexpr (detail::real<T>) {
    return detail::extreme_of<false>(a, b);
  } else {
    return detail::lesser(a, b);
  }
}

template <primitive Operation, class T>
struct arithmetic_term {
  bits_t<T> keep;
  bits_t<T> flip;

  LANEWISE_INLINE T operator()(T a, T b) const {
    return kept_and_flipped(apply<Operation>(a, b), keep, flip);
  }
};

// One instruction picks between the two operations, so they share their kernels.
template <class T>
struct bitwise_term {
  T keep;
  T flip;
  T of_xor;

  LANEWISE_INLINE T operator()(T a, T b) const {
    return kept_and_flipped<T>(((a ^ b) & of_xor) | (a & b & ~of_xor), keep, flip);
  }
};

template <class T>
struct hamming_term {
  T keep;
  uint32_t flip;

  LANEWISE_INLINE uint32_t operator()(T a, T b) const {
    const T differing = (a ^ b) & keep;
#ifdef __CUDA_ARCH__
    return (sizeof(T) == 4 ? __popc(differing) : __popcll(differing)) ^ flip;
#else
    return std::popcount(differing) ^ flip;
#endif
  }
};

// Both 16-bit floats and all their operations, as floats that are rounded as NumPy's would be.
struct short_float_term {
  uint32_t keep;
  uint32_t flip;
  primitive operation;
  bool is_bfloat;

  [[nodiscard]] LANEWISE_INLINE std::uint16_t bits(float a, float b) const {
    const float exact = operation == primitive::add        ? a + b
                        : operation == primitive::multiply ? a * b
                                                           : detail::extreme_of<false>(a, b);
    const float term = kept_and_flipped(exact, keep, flip);
    return is_bfloat ? narrowed<bfloat16>(term).bits : narrowed<float16>(term).bits;
  }

  LANEWISE_INLINE float operator()(float a, float b) const {
    const std::uint16_t term = bits(a, b);
    return is_bfloat ? detail::widen(bfloat16{term}) : detail::widen(float16{term});
  }
};

// Calls `use(a, b, functor)`.
template <class Use>
void with_terms(const product& pairs, const Use& use) {
  with_type<uint32_t, uint64_t, float, double>(widened(pairs.type), [&]<class T>(T) {
    using bits = bits_t<T>;
    const auto with = [&](const auto& term) {
      use(map(flipped<T>{static_cast<bits>(pairs.flip_a)}, pairs.a.as<const bits>()),
          map(flipped<T>{static_cast<bits>(pairs.flip_b)}, pairs.b.as<const bits>()), term);
    };
    const auto keep = static_cast<bits>(pairs.keep);
    const auto flip = static_cast<bits>(pairs.flip);
    const primitive operation = pairs.operation;
    if constexpr (std::is_same_v<T, float>) {
      if (pairs.type != element::float32) {
        return with(short_float_term{keep, flip, operation, pairs.type == element::bfloat16});
      }
    }
    using enum primitive;
    if (operation == add) return with(arithmetic_term<add, T>{keep, flip});
    if (operation == multiply) return with(arithmetic_term<multiply, T>{keep, flip});
    if (operation == minimum) return with(arithmetic_term<minimum, T>{keep, flip});
    if constexpr (detail::integer<T>) {
      if (operation == distance) return with(arithmetic_term<distance, T>{keep, flip});
      if (operation == hamming) return with(hamming_term<T>{keep, static_cast<uint32_t>(flip)});
      return with(bitwise_term<T>{keep, flip, operation == bitwise_xor ? ~T{0} : 0});
    }
    no_kernel();
  });
}

}  // namespace lanewise::python::kernels
