// The sum over all pairs.
#include <cmath>
#include <functional>

#include "harness/huge.hpp"
#include "harness/random.hpp"
#include "harness/sizes.hpp"
#include "lanewise/outer.hpp"
#include "outer/oracle.hpp"

namespace lanewise::test {
namespace {

using testing::AssertionResult;

template <class Total, class Reducer = lw::sum<>, class A, class B, class F>
Total total_of(const std::vector<A>& left, const std::vector<B>& right, F f) {
  const auto a = input(left);
  const auto b = input(right);
  const auto total = output<Total>(1);
  run([&](auto on) { lw::outer_reduce(on, a, b, f, Reducer{}, lw::over::all, total); });
  return total.read()[0];
}

// The terms fill their 32 bits, so that any two of them can overflow a narrow accumulator.
template <class Term, class Total, class Reducer = lw::sum<>>
AssertionResult sums(sides size) {
  const auto a = random_keys<std::uint32_t>(size.a, size.b);
  const auto b = random_keys<std::uint32_t>(size.b, size.a + 1);
  std::uint64_t want = 0;
  for (const std::uint32_t left : a) {
    for (const std::uint32_t right : b) want += mix<Term>{}(left, right);
  }
  return same<Total>({total_of<Total, Reducer>(a, b, mix<Term>{})}, {static_cast<Total>(want)})
         << " for " << size;
}

constexpr auto sums_unsigned = sums<std::uint32_t, std::uint64_t>;
constexpr auto sums_signed = sums<std::int32_t, std::int64_t>;
constexpr auto sums_wrapping = sums<std::uint32_t, std::uint32_t, lw::sum<std::uint32_t>>;

LANEWISE_SUITE(OuterSum);

TEST_P(OuterSum, EveryLengthOfEitherSide) {
  for (std::size_t length = 0; length <= longest_swept; ++length) {
    ASSERT_TRUE(sums_unsigned({length, 1 + length % 11}));
    ASSERT_TRUE(sums_signed({1 + length % 11, length}));
    ASSERT_TRUE(sums_wrapping({length, length + length % 2}));
  }
}

TEST_P(OuterSum, TileBoundaries) {
  for (const std::size_t length : around_powers_of_two(10, 16)) {
    ASSERT_TRUE(sums_signed({length, 65}));
    ASSERT_TRUE(sums_wrapping({9, length}));
  }
}

TEST_P(OuterSum, RandomShapes) {
  random_bits random(1);
  for (int trial = 0; trial < 30; ++trial) {
    const sides size = random_sides(random, 14, 300'000);
    for (const auto check : {sums_unsigned, sums_signed, sums_wrapping}) ASSERT_TRUE(check(size));
  }
}

TEST_P(OuterSum, GridLimits) {
  EXPECT_TRUE(sums_unsigned({2'097'121, 1}));
  EXPECT_TRUE(sums_unsigned({1, 2'097'121}));
}

TEST_P(OuterSum, ANarrowSumWrapsInItsOwnTypeNotTheOutputs) {
  const std::vector<int> a{100, 27};
  EXPECT_EQ((total_of<std::int64_t, lw::sum<std::int8_t>>(a, std::vector{0, 1}, std::plus<>{})), 0);
  EXPECT_EQ((total_of<std::int64_t, lw::sum<std::int8_t>>(a, std::vector{1}, std::plus<>{})), -127);
}

TEST_P(OuterSum, LargeIntegersAreExact) {
  const std::vector<std::int64_t> a{(std::int64_t{1} << 61) + 1, -3};
  EXPECT_EQ(total_of<std::int64_t>(a, std::vector<std::int64_t>{1, 2}, std::multiplies<>{}),
            (std::int64_t{3} << 61) - 6);
}

// Thirds, whose sums round at every step.
template <class Real>
std::vector<Real> thirds(std::size_t count, std::int64_t low, std::uint64_t seed) {
  auto values = random_between<Real>(count, low, 1000, seed);
  for (Real& value : values) value /= 3;
  return values;
}

template <class Real>
void expect_accurate(const std::vector<Real>& a, const std::vector<Real>& b, double tolerance) {
  long double exact = 0;
  long double magnitudes = 0;
  for (const Real term : every_pair(a, b, std::multiplies<>{})) {
    exact += term;
    magnitudes += std::abs(term);
  }
  EXPECT_LE(std::abs(total_of<Real>(a, b, std::multiplies<>{}) - exact), tolerance * magnitudes)
      << sides{a.size(), b.size()};
}

TEST_P(OuterSum, FloatSumsAreAccurate) {
  for (const sides size : {sides{0, 4}, {3, 5}, {1000, 1001}, {1, 500'000}, {500'000, 1}}) {
    for (const std::int64_t low : {-1000, 0}) {
      expect_accurate(thirds<float>(size.a, low, 1), thirds<float>(size.b, low, 2), 1e-6);
    }
    expect_accurate(thirds<double>(size.a, 0, 3), thirds<double>(size.b, 0, 4), 1e-12);
  }
}

// Each small term is half a unit in the large one's last place, so adding in float loses them all.
TEST_P(OuterSum, SmallTermsCountBesideALargeOne) {
  std::vector<float> terms(200'000, 1);
  terms[0] = 0x1p24F;
  for (const std::size_t count : {20, 100, 600, 5000, 200'000}) {
    const std::vector<float> some(terms.begin(), terms.begin() + count);
    expect_accurate(some, {1}, 1e-6);
    expect_accurate({1}, some, 1e-6);
    expect_accurate(std::vector<float>(1'000'000 / count, 1), some, 1e-6);
  }
}

// A padded tile would multiply the infinity by zero.
TEST_P(OuterSum, InfinitiesAndNaNsCarryThrough) {
  const std::vector<float> b{1, 2, 3};
  EXPECT_EQ(total_of<float>(std::vector{1.0F, INFINITY}, b, std::multiplies<>{}), INFINITY);
  EXPECT_TRUE(std::isnan(total_of<float>(std::vector{NAN, 1.0F}, b, std::multiplies<>{})));
}

// A double shows a change of order that rounding to float would hide.
TEST_P(OuterSum, FloatSumsRepeatForAnyThreadCount) {
  const auto a = input(thirds<double>(3001, -1000, 5));
  const auto b = input(thirds<double>(1777, -1000, 6));
  const auto totals = output<double>(5);
  for (int trial = 0; trial < 5; ++trial) {
    run([&](auto on) {
      if constexpr (requires { on.threads; }) on.threads = 1 + trial;
      lw::outer_reduce(on, a, b, std::multiplies<>{}, lw::sum{}, lw::over::all,
                       totals.data() + trial);
    });
  }
  EXPECT_TRUE(same(totals.read(), std::vector(5, totals.read()[0])));
}

TEST_P(OuterSum, ABadTotalIsRefused) {
  const auto a = output<double>(3);
  const auto two = output<double>(2);
  const auto refusal_of = [&](const auto& total) {
    return refusal([&](auto on) {
      lw::outer_reduce(on, a, a, std::multiplies<>{}, lw::sum{}, lw::over::all, total);
    });
  };
  EXPECT_EQ(refusal_of(two), "lanewise::outer_reduce: total has 2 items, expected 1");
  EXPECT_EQ(refusal_of(a.data() + 2),
            "lanewise::outer_reduce: total overlaps a, expected separate memory");
  EXPECT_TRUE(a.untouched() && two.untouched());
}

using HugeOuterSum = in_plain_setting;

TEST_F(HugeOuterSum, MoreThan32BitsOfEqualPairs) {
  const std::vector<int> sevens(65'567, 7);
  EXPECT_EQ(total_of<std::int64_t>(sevens, sevens, std::equal_to<>{}), 4'299'031'489);
}

TEST_F(HugeOuterSum, MoreThan32BitsOfItemsOnOneSide) {
  // The sum of 0 to n - 1 for an odd n. With n = 2^32 + 5 it needs all 64 bits.
  constexpr std::uint64_t triangle = beyond_32_bits * (beyond_32_bits / 2);
  for (const sides size : {sides{beyond_32_bits, 1}, {1, beyond_32_bits}}) {
    const auto total = output<std::uint64_t>(1);
    run([&](auto on) {
      lw::outer_reduce(on, lw::iota(size.a), lw::iota(size.b), std::plus<>{},
                       lw::sum<std::uint64_t>{}, lw::over::all, total);
    });
    EXPECT_TRUE(same(total.read(), {triangle})) << size;
  }
}

}  // namespace
}  // namespace lanewise::test
