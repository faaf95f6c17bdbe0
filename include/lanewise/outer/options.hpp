// The words that `outer_reduce` and `outer_select` take.
#pragma once

namespace lanewise {

/// Which pairs a reduction brings together. Each has its own type, so only its kernels compile.
namespace over {
/// All the items of `a`, which leaves a result for each item of `b`. NumPy's `axis=0`.
inline constexpr struct a_type {
} a;
/// All the items of `b`, which leaves a result for each item of `a`. NumPy's `axis=1`.
inline constexpr struct b_type {
} b;
/// Every pair, which leaves one result, or one for each segment.
inline constexpr struct all_type {
} all;
}  // namespace over

/// Adds. `sum{}` adds integers in 64 bits, and needs a 64-bit output. `sum<T>{}` gives a T, so
/// `sum<std::uint32_t>{}` wraps at 32 bits. A float32 sum is within 1e-6 of the sum of magnitudes.
template <class T = void>
struct sum {};

/// The least or the greatest term. Any NaN makes it NaN, and -0.0 is less than 0.0.
struct min {};
struct max {};

/// The position of the least or the greatest term: of the first if they tie, as the two zeros do,
/// and of the first NaN if there is one.
struct argmin {};
struct argmax {};

/// Your own reduction: `combine(earlier, later)` of two T gives a T, and changes nothing if either
/// is `identity`. It must be associative. It need not commute, as terms keep their order.
template <class Combine, class T>
struct reducer {
  Combine combine;
  T identity;
};

template <class Combine, class T>
reducer(Combine, T) -> reducer<Combine, T>;

struct outer_options {
  /// Count positions from the start of the array, not of each segment.
  bool global_positions = false;
};

}  // namespace lanewise
