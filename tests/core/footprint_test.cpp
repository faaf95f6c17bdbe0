// Overlap of arrays, against a map of their bytes.
#ifndef __CUDACC__

#include "lanewise/core/footprint.hpp"

#include <gtest/gtest.h>

#include <bitset>
#include <string>
#include <vector>

namespace lanewise::test {
namespace {

constexpr std::size_t memory_bytes = 64;
const char memory[memory_bytes] = {};

struct mapped_array {
  detail::footprint footprint;
  std::bitset<memory_bytes> bytes;
  std::string name;
};

mapped_array map_bytes(std::size_t start, std::size_t item_bytes, std::size_t length,
                       std::size_t rows, std::size_t padding) {
  const std::size_t pitch = length * item_bytes + padding;
  mapped_array array{{memory + start, item_bytes, 1, length, rows, pitch}};
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t i = 0; i < length * item_bytes; ++i) array.bytes.set(start + row * pitch + i);
  }
  array.name = array.bytes.to_string() + " in items of " + std::to_string(item_bytes) + "\n";
  return array;
}

std::vector<mapped_array> small_arrays() {
  std::vector<mapped_array> arrays;
  for (std::size_t start = 0; start < 12; ++start) {
    for (const std::size_t item_bytes : {1, 2}) {
      for (std::size_t length = 1; length <= 3; ++length) {
        for (std::size_t rows = 1; rows <= 5; ++rows) {
          for (std::size_t padding = 0; padding <= 5; ++padding) {
            arrays.push_back(map_bytes(start, item_bytes, length, rows, padding));
          }
        }
      }
    }
  }
  return arrays;
}

TEST(Footprint, ArraysIntersectIfTheyShareAByte) {
  const auto arrays = small_arrays();
  for (const mapped_array& a : arrays) {
    for (const mapped_array& b : arrays) {
      ASSERT_EQ(intersect(a.footprint, b.footprint), (a.bytes & b.bytes).any()) << a.name << b.name;
    }
  }
}

TEST(Footprint, ArraysCoincideIfTheyHaveTheSameItems) {
  const auto arrays = small_arrays();
  for (const mapped_array& a : arrays) {
    for (const mapped_array& b : arrays) {
      const bool same_items =
          a.bytes == b.bytes && a.footprint.item_bytes == b.footprint.item_bytes;
      ASSERT_EQ(coincide(a.footprint, b.footprint), same_items) << a.name << b.name;
    }
  }
}

}  // namespace
}  // namespace lanewise::test

#endif
