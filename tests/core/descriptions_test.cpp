// What the words of the vocabulary refuse by themselves, before any executor sees them.
#ifndef __CUDACC__

#include <functional>

#include "harness/once.hpp"
#include "lanewise/core/segments.hpp"

namespace lanewise::test {
namespace {

using Descriptions = in_plain_setting;

TEST_F(Descriptions, TheInputsOfAMapHaveOneSize) {
  EXPECT_EQ(refusal([](auto) { lw::map(std::plus<>{}, lw::iota(3), std::vector<int>(4)); }),
            "lanewise::map: input 1 has 4 items, expected 3");
}

TEST_F(Descriptions, NegativeCountsAreNamedAsSuch) {
  const std::vector<int> items(2);
  EXPECT_EQ(refusal([](auto) { lw::iota(-1); }), "lanewise::iota: count is -1, expected 0 to 2^62");
  EXPECT_EQ(refusal([](auto) { lw::rows(2, -3); }),
            "lanewise::rows: length is -3, expected 0 to 2^62");
  EXPECT_EQ(refusal([&](auto) { lw::range(items.end(), items.begin()); }),
            "lanewise::range: last - first is -2, expected 0 to 2^62");
}

// Wrapped, this product would be 0, and so would match an empty array.
TEST_F(Descriptions, AProductOfSizesNeverWraps) {
  EXPECT_EQ(refusal([](auto) { lw::rows(std::size_t{1} << 32, std::size_t{1} << 32); }),
            "lanewise::rows: 4294967296 x 4294967296 items are more than 2^62");
}

TEST_F(Descriptions, APitchHoldsItsRowAndKeepsItAligned) {
  int items[8] = {};
  for (const std::size_t pitch : {0, 8, 14}) {
    EXPECT_EQ(refusal([&](auto) { lw::pitched(items, pitch, 2, 3); }),
              "lanewise::pitched: pitch is " + std::to_string(pitch) +
                  " bytes, expected a multiple of 4 that is at least 12");
  }
}

}  // namespace
}  // namespace lanewise::test

#endif
