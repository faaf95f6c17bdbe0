// Benchmark inputs. Item i is a function of the seed and i, so the host and the device make alike.
#pragma once

#include <array>
#include <cmath>
#include <limits>

#include "harness/bench.hpp"

namespace lanewise::bench {

LANEWISE_INLINE std::uint64_t random_bits(std::uint64_t seed, std::uint64_t i) {
  std::uint64_t x = i * 0x9e3779b97f4a7c15U + seed * 0xd1342543de82ef95U;  // SplitMix64's mixer
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
  x = (x ^ x >> 27) * 0x94d049bb133111ebU;
  return x ^ x >> 31;
}

// In (0, 1).
LANEWISE_INLINE double random_unit(std::uint64_t seed, std::uint64_t i) {
  return (static_cast<double>(random_bits(seed, i) >> 12) + 0.5) * 0x1p-52;
}

enum class spread : std::uint8_t {
  uniform,
  normal,
  lognormal,
  clustered,
  few_distinct,
  all_equal,
  sorted,
  reversed,
  outlier,
};

inline constexpr std::array all_spreads{spread::uniform,   spread::normal,       spread::lognormal,
                                        spread::clustered, spread::few_distinct, spread::all_equal,
                                        spread::sorted,    spread::reversed,     spread::outlier};

const char* name_of(spread shape);

template <class T>
std::string type_name() {
  const char* kind = std::is_floating_point_v<T> ? "float" : std::is_signed_v<T> ? "int" : "uint";
  return label(kind, 8 * sizeof(T));
}

// Draws `count` items. Floats lie round 0 to 1; integers are those values scaled to their type.
template <class T>
struct draw {
  spread shape;
  std::uint64_t seed;
  size_t count;

  LANEWISE_HOST_DEVICE T operator()(size_t i) const {
    constexpr T largest = std::numeric_limits<T>::max();
    if (shape == spread::outlier && i == 0) return largest;
    if constexpr (std::is_floating_point_v<T>) {
      return static_cast<T>(real_value(i));
    } else {
      if (shape == spread::uniform) return static_cast<T>(random_bits(seed, i));
      const bool long_tail = shape == spread::lognormal || shape == spread::outlier;
      const double share =
          real_value(i) / (long_tail ? 1024 : 16) + (std::is_signed_v<T> ? 0 : 0.4);
      return static_cast<T>(std::fmin(share, 0.99) * static_cast<double>(largest));
    }
  }

  [[nodiscard]] LANEWISE_HOST_DEVICE double real_value(size_t i) const {
    const double unit = random_unit(seed, i);
    const auto normal = [&] {
      return std::sqrt(-2 * std::log(unit)) * std::cos(6.283185307179586 * random_unit(~seed, i));
    };
    // One of `choices` fixed places, the same for every seed, so that queries can follow keys.
    const auto place = [&](unsigned choices) {
      return random_unit(0, random_bits(seed + 1, i) % choices);
    };
    switch (shape) {
      case spread::normal: return normal();
      case spread::lognormal: return std::exp(2 * normal());
      case spread::clustered: return place(100) + 1e-5 * normal();
      case spread::few_distinct: return place(20);
      case spread::all_equal: return 0.5;
      case spread::sorted: return static_cast<double>(i) / static_cast<double>(count);
      case spread::reversed: return static_cast<double>(count - i) / static_cast<double>(count);
      default: return unit;
    }
  }
};

// Queries for a grid of positive energies: uniform in their logarithm, or spread like the grid.
struct draw_energy {
  const double* grid;
  size_t size;
  bool like_grid;
  std::uint64_t seed;

  [[nodiscard]] const char* name() const {
    return like_grid ? "queries like the keys" : "log-uniform queries";
  }

  LANEWISE_HOST_DEVICE double operator()(size_t i) const {
    const double unit = random_unit(seed, i);
    if (!like_grid) return grid[0] * std::pow(grid[size - 1] / grid[0], unit);
    const size_t at = random_bits(~seed, i) % (size - 1);
    return grid[at] + unit * (grid[at + 1] - grid[at]);
  }
};

template <class T>
std::vector<T> host_items(size_t count, spread shape, std::uint64_t seed) {
  std::vector<T> items(count);
  const draw<T> item{shape, seed, count};
  for (size_t i = 0; i < count; ++i) items[i] = item(i);
  return items;
}

// Lengths that are uniform from 0 to `longest`, or for which P(length >= x) = 1 / x up to it.
std::vector<size_t> random_lengths(std::uint64_t seed, size_t longest, bool power_law);

// `count` sizes from `low` to `high`, one drawn from each equal step of their logarithm.
std::vector<size_t> sweep_sizes(std::uint64_t seed, int count, double low, double high);

}  // namespace lanewise::bench
