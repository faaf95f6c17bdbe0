// What the Cartesian product's suites have in common.
#pragma once

#include <bit>

#include "harness/inputs.hpp"

namespace lanewise::bench {

struct shape {
  size_t rows;
  size_t columns;

  [[nodiscard]] size_t pairs() const { return rows * columns; }
  [[nodiscard]] std::string name() const { return label(rows, " x ", columns); }
};

// A small product, then `count` of rising size: square, wide, tall, and each of those less so.
inline std::vector<shape> sweep_shapes(std::uint64_t seed, int count, double most_pairs) {
  std::vector<shape> shapes{{37, 29}};
  for (const size_t pairs : sweep_sizes(seed, count, 1e3, most_pairs)) {
    const auto side = static_cast<size_t>(std::sqrt(pairs));
    const size_t rows =
        std::array{side, size_t{5}, pairs / 7, side / 13, side * 11}.at((seed + shapes.size()) % 5);
    shapes.push_back({rows, pairs / rows});
  }
  return shapes;
}

// Offsets for segments of random lengths, on both sides, with about `pairs` pairs in all.
struct random_segments {
  random_segments(std::uint64_t seed, size_t pairs, size_t longest, bool power_law)
      : name(label(power_law ? "power law to " : "0 to ", longest, ", ", pairs, " pairs")) {
    const std::vector<size_t> lengths = random_lengths(seed, longest, power_law);
    for (size_t i = 0; total < pairs; ++i) {
      const size_t rows = lengths[i % lengths.size()];
      const size_t columns = lengths[random_bits(seed, i) % lengths.size()];
      a.push_back(a.back() + static_cast<int>(rows));
      b.push_back(b.back() + static_cast<int>(columns));
      total += rows * columns;
    }
  }

  [[nodiscard]] shape items() const { return {size_t(a.back()), size_t(b.back())}; }

  std::string name;
  std::vector<int> a{0};
  std::vector<int> b{0};
  size_t total = 0;
};

struct distance {
  template <class T>
  LANEWISE_HOST_DEVICE T operator()(T a, T b) const {
    return std::abs(a - b);
  }
};

// One thread's search for the item of `b` nearest to `item`.
LANEWISE_HOST_DEVICE inline int nearest_of(float item, const float* b, int first, int end) {
  int best = -1;
  float least = INFINITY;
  for (int j = first; j < end; ++j) {
    const float next = distance{}(item, b[j]);
    if (next < least) least = next, best = j;
  }
  return best;
}

// Holds for about `share` of the pairs of uniform floats.
struct is_near {
  explicit is_near(double share) : radius(static_cast<float>(1 - std::sqrt(1 - share))) {}
  LANEWISE_HOST_DEVICE bool operator()(float a, float b) const { return std::abs(a - b) < radius; }

  float radius;
};

struct hamming {
  LANEWISE_HOST_DEVICE std::uint8_t operator()(std::uint64_t a, std::uint64_t b) const {
#ifdef __CUDA_ARCH__
    return static_cast<std::uint8_t>(__popcll(a ^ b));
#else
    return static_cast<std::uint8_t>(std::popcount(a ^ b));
#endif
  }
};

}  // namespace lanewise::bench
