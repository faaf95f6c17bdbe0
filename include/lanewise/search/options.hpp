// The options of the search calls.
#pragma once

#include <limits>
#include <optional>

#include "lanewise/core/error.hpp"
#include "lanewise/core/key_order.hpp"

namespace lanewise {

/// How far a key may lie from its query: an integer or a float, never narrowed to the key's type.
/// The default has no limit. A negative or NaN one throws on the host, and matches nothing if it
/// is made in device code.
class distance {
 public:
  distance() = default;

  template <detail::number T>
  LANEWISE_HOST_DEVICE distance(T value) {  // NOLINT(google-explicit-constructor): tolerance = 10
    const auto wide = detail::widen(value);
    const auto rounded = static_cast<double>(wide);
    if (rounded < 0 || detail::is_nan(value)) {
#ifndef __CUDA_ARCH__
      detail::refuse("asof", "tolerance is ", rounded < 0 ? "negative" : "NaN",
                     ", expected 0 or more");
#endif
      real_ = -1;
    } else if constexpr (detail::real<T>) {
      real_ = rounded;
      if (rounded < 0x1p64) whole_ = static_cast<std::uint64_t>(rounded);
    } else {
      whole_ = static_cast<std::uint64_t>(wide);
      const int lost_bits = detail::greater(detail::bit_width(whole_) - 53, 0);
      real_ = static_cast<double>(whole_ >> lost_bits << lost_bits);
    }
  }

  [[nodiscard]] LANEWISE_INLINE bool is_limited() const {
    return detail::bit_cast<std::uint64_t>(real_) != detail::infinity_bits<double>;
  }

  /// False for what could not throw, having been made in device code.
  [[nodiscard]] LANEWISE_INLINE bool is_valid() const { return real_ >= 0; }

  /// The largest `Gap`, a double or an unsigned integer, that is at most this.
  template <class Gap>
  [[nodiscard]] LANEWISE_INLINE Gap round_down() const {
    if constexpr (detail::real<Gap>) {
      return real_;
    } else if constexpr (sizeof(Gap) <= 8) {
      return static_cast<Gap>(detail::lesser<std::uint64_t>(whole_, ~Gap{0}));
    } else {
      return real_ < 0x1p64 ? whole_ : static_cast<Gap>(detail::lesser(real_, 0x1p66));
    }
  }

 private:
  // Both are rounded down, which changes no comparison with a gap of their own type.
  std::uint64_t whole_ = ~std::uint64_t{0};
  double real_ = std::numeric_limits<double>::infinity();
};

struct search_options {
  /// With many tables: count positions from the first key of all, not of the query's own table.
  bool global_positions = false;
};

enum class direction : std::uint8_t {
  backward,  ///< the last key at or below the query
  forward,   ///< the first key at or above it
  nearest,   ///< the nearer of those two; a tie goes backward
};

struct asof_options {
  lanewise::direction direction = lanewise::direction::backward;
  /// The farthest that a match may lie, inclusive.
  distance tolerance{};
  /// If false, keys equal to the query are passed over.
  bool allow_exact_matches = true;
  bool global_positions = false;
};

/// How values run between two knots. Where a logarithm would meet a number that is not positive,
/// that interval is linear.
enum class law : std::uint8_t {
  linear,
  histogram,  ///< the lower knot's value
  log_x,      ///< y is linear in log x
  log_y,      ///< log y is linear in x
  log_log,    ///< log y is linear in log x
};

struct interpolate_options {
  lanewise::law law = lanewise::law::linear;
  /// Values for each key and results for each query. Both lie row by row.
  std::size_t columns = 1;
  /// The results below the first knot and above the last. Unset, they are the end values.
  std::optional<double> left{};
  std::optional<double> right{};
  /// Continue the end intervals instead, on each side where `left` or `right` is unset.
  bool extrapolate = false;
};

}  // namespace lanewise
