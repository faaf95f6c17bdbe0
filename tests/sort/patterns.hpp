// Keys that are hard on one way of sorting or another.
#pragma once

#include <array>
#include <ostream>

#include "harness/random.hpp"

namespace lanewise::test {

enum class key_pattern : std::uint8_t {
  random,
  special,  // nothing but the extremes, which a padded segment could mistake for its padding
  all_equal,
  rising,
  falling,
  few_values,
  small_range,   // the last bits alone differ
  short_runs,    // each few keys share their leading bits
  two_clusters,  // far apart, so that leading bits tell nothing within one
  one_outlier,
};

inline constexpr std::array key_patterns{key_pattern::random,       key_pattern::special,
                                         key_pattern::all_equal,    key_pattern::rising,
                                         key_pattern::falling,      key_pattern::few_values,
                                         key_pattern::small_range,  key_pattern::short_runs,
                                         key_pattern::two_clusters, key_pattern::one_outlier};

inline std::ostream& operator<<(std::ostream& out, key_pattern pattern) {
  return out << "pattern " << static_cast<int>(pattern);
}

template <class Key>
std::vector<Key> keys_of(key_pattern pattern, std::size_t count, std::uint64_t seed) {
  if (pattern == key_pattern::random) return random_keys<Key>(count, seed);
  const std::vector<Key> special = special_keys<Key>();
  constexpr int bits = 8 * sizeof(Key);
  constexpr std::uint64_t far = std::uint64_t{3} << (bits - 3);
  random_bits random(seed);
  const auto leading = [&](std::uint64_t choices) { return random_bits(random.below(choices))(); };
  const auto key_bits = [&](std::size_t i) -> std::uint64_t {
    switch (pattern) {
      case key_pattern::special: return bits_of(special[random.below(special.size())]);
      case key_pattern::rising: return i;
      case key_pattern::falling: return count - i;
      case key_pattern::few_values: return leading(5);
      case key_pattern::small_range: return far + random.below(20);
      case key_pattern::short_runs: return leading(1 + count / 3) << 2 | random.below(4);
      case key_pattern::two_clusters:
        return random.below(2) * far + (random() >> (64 - bits * 2 / 3));
      case key_pattern::one_outlier:
        return i == count / 2 ? far : random.below(1U << std::min(bits / 2, 12));
      default: return 7;
    }
  };
  std::vector<Key> keys(count);
  for (std::size_t i = 0; i < count; ++i) keys[i] = from_bits<Key>(key_bits(i));
  return keys;
}

}  // namespace lanewise::test
