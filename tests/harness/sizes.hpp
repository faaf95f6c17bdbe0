// The sizes that tests sweep.
#pragma once

#include <cstddef>
#include <vector>

namespace lanewise::test {

// Every length up to this one is tried: one past the most that a warp or a vector loop holds.
inline constexpr std::size_t longest_swept = 513;

// Each power of two from 2^first to 2^last, with both its neighbours. Tile sizes and thresholds are
// powers of two, so these keep finding them when they are tuned.
inline std::vector<std::size_t> around_powers_of_two(int first, int last) {
  std::vector<std::size_t> sizes;
  for (int bits = first; bits <= last; ++bits) {
    const std::size_t power = std::size_t{1} << bits;
    sizes.insert(sizes.end(), {power - 1, power, power + 1});
  }
  return sizes;
}

}  // namespace lanewise::test
