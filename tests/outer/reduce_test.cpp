// Every reducer, over either side and over all, without segments.
#include <span>

#include "harness/huge.hpp"
#include "harness/recorder.hpp"
#include "harness/sizes.hpp"
#include "outer/reducers.hpp"
#ifdef __NVCC__
#include "core/metered_resource.hpp"
#endif

namespace lanewise::test {
namespace {

using testing::AssertionResult;

template <class Rule, class Over>
AssertionResult reduces_whole(sides size, std::uint64_t seed) {
  return reduces<Rule, Over, without_segments>(batch{}.add(size), seed);
}

// Every reducer and every direction is here, though not every one with every other.
constexpr std::array checks{
    reduces_whole<in_order, over::b_type>,
    reduces_whole<in_order, over::all_type>,
    reduces_whole<float_argmin, over::b_type>,
    reduces_whole<float_argmin, over::all_type>,
    reduces_whole<extreme<lw::argmax, std::int64_t, std::int64_t>, over::a_type>,
    reduces_whole<extreme<lw::min, float, float>, over::a_type>,
    reduces_whole<extreme<lw::max, double, double>, over::b_type>,
    reduces_whole<float_sum, over::b_type>};

LANEWISE_SUITE(OuterReduce);

TEST_P(OuterReduce, EveryLengthOfEitherSide) {
  for (std::size_t length = 1; length <= longest_swept; ++length) {
    // The order of the terms at each length, and the other checks in turn.
    for (const std::size_t check : {length % 2, 2 + length % (checks.size() - 2)}) {
      ASSERT_TRUE(checks[check]({length, 1 + length % 19}, length));
      ASSERT_TRUE(checks[check]({1 + length % 19, length}, length));
    }
  }
}

TEST_P(OuterReduce, TileBoundaries) {
  for (const std::size_t length : around_powers_of_two(10, 14)) {
    for (const auto check : checks) {
      ASSERT_TRUE(check({length, 1 + length % 3}, length));
      ASSERT_TRUE(check({1 + length % 3 * 8, length}, length));
    }
  }
}

TEST_P(OuterReduce, RandomShapes) {
  random_bits random(1);
  for (std::size_t trial = 0; trial < 10 * checks.size(); ++trial) {
    ASSERT_TRUE(checks[trial % checks.size()](random_sides(random, 10, 400'000), trial));
  }
}

TEST_P(OuterReduce, AnEmptySideLeavesTheIdentity) {
  for (const sides size : {sides{0, 0}, {0, 5}, {5, 0}, {200'000, 0}, {0, 200'000}}) {
    for (const auto check : {checks[0], checks[1], checks.back()}) EXPECT_TRUE(check(size, 1));
  }
  EXPECT_TRUE((reduces_whole<float_argmin, over::b_type>({0, 5}, 1)));
}

template <class Over>
int argmin_of(const std::vector<float>& left, const std::vector<float>& right) {
  const auto a = input(left);
  const auto b = input(right);
  const auto out = output<int>(1);
  run([&](auto on) { lw::outer_reduce(on, a, b, float_argmin{}, lw::argmin{}, Over{}, out); });
  return out.read()[0];
}

// The terms are 0 - b[j].
TEST_P(OuterReduce, TheFirstOfTiesAndTheFirstNaNWin) {
  for (const int size : {9, 100, 5000, 300'000}) {
    for (const int first : {0, 7, size / 2, size - 2}) {
      std::vector<float> b(size, 1);
      b[first] = b[first + 1] = b.back() = 2;
      EXPECT_EQ(argmin_of<over::b_type>({0}, b), first);
      b[0] = INFINITY;
      b[first] = b.back() = NAN;
      EXPECT_EQ(argmin_of<over::b_type>({0}, b), first);
      EXPECT_EQ(argmin_of<over::all_type>({0, NAN}, b), first);
    }
    // Each term equals the identity.
    EXPECT_EQ(argmin_of<over::b_type>({0}, std::vector(size, -INFINITY)), 0);
    EXPECT_EQ(argmin_of<over::all_type>(std::vector(size, INFINITY), {1, 2}), 0);
  }
}

// Items and a state so large that a thread holds one row, and a block few columns.
struct wide_items {
  using item = std::array<std::uint32_t, 50>;
  using result = std::array<affine, 12>;

  struct each_then {
    LANEWISE_HOST_DEVICE result operator()(result first, const result& second) const {
      for (std::size_t i = 0; i < first.size(); ++i) first[i] = then{}(first[i], second[i]);
      return first;
    }
  };
  static constexpr lw::reducer reducer{each_then{}, result{}};

  static std::vector<item> items(std::size_t count, std::uint64_t seed) {
    std::vector<item> all(count);
    random_bits random(seed);
    for (item& one : all) one.front() = random(), one.back() = random();
    return all;
  }

  LANEWISE_HOST_DEVICE result operator()(const item& a, const item& b) const {
    return {in_order{}(a.front(), b.back()), {}, in_order{}(b.front(), a.back())};
  }

  struct tally {
    result value;
    void add(const result& term, std::int64_t /*position*/) { value = each_then{}(value, term); }
  };
};

TEST_P(OuterReduce, LargeItemsAndStates) {
  for (const sides size : {sides{3, 25'000}, {40, 700}, {700, 40}}) {
    EXPECT_TRUE((reduces_whole<wide_items, over::all_type>(size, 1)));
  }
}

struct interval {
  LANEWISE_HOST_DEVICE interval(int low, int high) : low(low), high(high) {}

  int low;
  int high;
};

struct hull {
  LANEWISE_HOST_DEVICE interval operator()(int a, int b) const { return {a - b, a + b}; }
  LANEWISE_HOST_DEVICE interval operator()(interval a, interval b) const {
    return {a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
  }
};

TEST_P(OuterReduce, AReducersTypeNeedsNoDefaultConstructor) {
  const auto a = input<int>({10, 20});
  const auto b = input<int>({1, 3, 2});
  const auto ends = output<int>(4);
  const std::span out(reinterpret_cast<interval*>(ends.data()), 2);
  run([&](auto on) {
    lw::outer_reduce(on, a, b, hull{}, lw::reducer(hull{}, interval(99, -99)), lw::over::b, out);
  });
  EXPECT_TRUE(same(ends.read(), {7, 13, 17, 23}));
}

struct distance_to_square {
  LANEWISE_HOST_DEVICE std::int64_t operator()(std::int64_t a, std::int64_t b) const {
    return a < b * b ? b * b - a : a - b * b;
  }
};

TEST_P(OuterReduce, FromLazyInputsThroughALookupIntoASink) {
  const auto names = input<int>({100, 101, 102, 103});
  const recorder<int> out(8);
  run([&](auto on) {
    lw::outer_reduce(on, lw::iota(8), lw::map(std::negate<>{}, lw::iota(4)), distance_to_square{},
                     lw::argmin{}, lw::over::b, lw::lookup(names, out.sink(), -1));
  });
  EXPECT_TRUE(same(out.read(), {100, 101, 101, 102, 102, 102, 102, 103}));
}

TEST_P(OuterReduce, BadArgumentsAreRefused) {
  const auto some = output<float>(3);
  const auto none = output<float>(0);
  const auto out = output<int>(3);
  const auto refusal_of = [&](const auto& a, const auto& b, auto direction, const auto& to) {
    return refusal(
        [&](auto on) { lw::outer_reduce(on, a, b, float_argmin{}, lw::argmin{}, direction, to); });
  };
  const std::string empty = " is empty, expected an item to take the least or greatest of";
  EXPECT_EQ(refusal_of(some, none, over::b, out), "lanewise::outer_reduce: b" + empty);
  EXPECT_EQ(refusal_of(none, some, over::all, out.data()), "lanewise::outer_reduce: a" + empty);
  EXPECT_EQ(refusal_of(none, some, over::b, out),
            "lanewise::outer_reduce: output has 3 items, expected 0");
  const auto many = output<float>(50'000);
  EXPECT_EQ(refusal_of(many, many, over::all, out.data()),
            "lanewise::outer_reduce: total has a type that holds up to 2147483647, expected room "
            "for 2499999999");
  EXPECT_TRUE(out.untouched());
}

struct differs_from {
  std::int64_t wanted;

  LANEWISE_HOST_DEVICE int operator()(std::int64_t a, std::int64_t b) const {
    return a + b != wanted ? 1 : 0;
  }
};

using HugeOuterReduce = in_plain_setting;

TEST_F(HugeOuterReduce, APositionBeyond32Bits) {
  const auto out = output<std::int64_t>(1);
  constexpr auto wanted = static_cast<std::int64_t>(beyond_32_bits - 2);
  run([&](auto on) {
    lw::outer_reduce(on, lw::iota(1), lw::iota(beyond_32_bits), differs_from{wanted}, lw::argmin{},
                     lw::over::b, out);
  });
  EXPECT_TRUE(same(out.read(), {wanted}));
}

#ifdef __NVCC__
TEST_F(HugeOuterReduce, AMillionSquaredTakesMegabytes) {
  const auto a = input(std::vector<float>(1 << 20, 1));
  const auto out = output<int>(a.size());
  metered_resource resource;
  lw::outer_reduce(resource.executor(), a, a, float_argmin{}, lw::argmin{}, lw::over::b, out);
  EXPECT_TRUE(same(out.read(), std::vector<int>(a.size())));
  EXPECT_LE(resource.peak(), 4 * a.size());
}
#endif

}  // namespace
}  // namespace lanewise::test
