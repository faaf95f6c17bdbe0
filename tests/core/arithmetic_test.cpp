// The index arithmetic under the kernels.
#ifndef __CUDACC__

#include "lanewise/core/arithmetic.hpp"

#include <gtest/gtest.h>

#include "harness/random.hpp"
#include "harness/sizes.hpp"

namespace lanewise::test {
namespace {

constexpr std::size_t largest_dividend = (std::size_t{1} << 63) - 1;

TEST(Divisor, AgreesWithDivision) {
  random_bits random(1);
  std::vector<std::size_t> values = around_powers_of_two(1, 62);
  for (std::size_t value = 1; value <= longest_swept; ++value) values.push_back(value);
  for (int i = 0; i < 2000; ++i) values.push_back(1 + (random() >> (2 + random.below(62))));

  for (const std::size_t value : values) {
    const detail::divisor by(value);
    // A multiplier that is too coarse errs first just below a large multiple.
    for (const std::size_t near : {value, std::size_t{1} << 32, random() >> 1, largest_dividend}) {
      const std::size_t multiple = std::max(near - near % value, value);
      for (const std::size_t dividend : {std::size_t{0}, multiple - 1, multiple, near}) {
        ASSERT_EQ(dividend / by, dividend / value) << dividend << " / " << value;
      }
    }
  }
}

TEST(Divisor, ZeroActsAsOne) { EXPECT_EQ(7 / detail::divisor(0), 7U); }

TEST(PartitionPointNear, FindsEveryAnswerFromEveryGuess) {
  for (std::size_t size = 0; size <= 40; ++size) {
    for (std::size_t answer = 0; answer <= size; ++answer) {
      const auto before_answer = [&](std::size_t i) { return i < answer; };
      for (std::size_t guess = 0; guess <= size; ++guess) {
        ASSERT_EQ(detail::partition_point_near(guess, size, before_answer), answer)
            << "from " << guess << " of " << size;
      }
    }
  }
}

TEST(PartitionPointNear, ProbesLogarithmicallyInTheDistance) {
  constexpr std::size_t guess = std::size_t{1} << 40;
  for (int bits = 0; bits < 40; ++bits) {
    const std::size_t distance = std::size_t{1} << bits;
    for (const std::size_t answer : {guess - distance, guess + distance}) {
      int probes = 0;
      const auto before_answer = [&](std::size_t i) { return ++probes, i < answer; };
      ASSERT_EQ(detail::partition_point_near(guess, 4 * guess, before_answer), answer);
      EXPECT_LE(probes, 2 * bits + 4);
    }
  }
}

// As on offsets that fall.
TEST(PartitionPointNear, StaysInRangeWhateverTheAnswers) {
  random_bits random(2);
  for (int trial = 0; trial < 10'000; ++trial) {
    const std::size_t size = random.below(50);
    const auto toss = [&](std::size_t i) {
      EXPECT_LT(i, size);
      return random.below(2) == 0;
    };
    ASSERT_LE(detail::partition_point_near(random.below(size + 1), size, toss), size);
  }
}

}  // namespace
}  // namespace lanewise::test

#endif
