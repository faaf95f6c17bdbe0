// The stored product.
#include <array>
#include <functional>
#include <span>

#include "harness/huge.hpp"
#include "harness/pitched.hpp"
#include "harness/random.hpp"
#include "harness/recorder.hpp"
#include "harness/sizes.hpp"
#include "lanewise/outer.hpp"
#include "outer/oracle.hpp"

namespace lanewise::test {
namespace {

using testing::AssertionResult;

// The output starts `offset` items into its buffer.
template <class Result, class F = mix<Result>>
AssertionResult stores(sides size, std::size_t offset = 0) {
  const auto left = random_keys<std::uint32_t>(size.a, size.b);
  const auto right = random_keys<std::uint16_t>(size.b, size.a + 1);
  const auto a = input(left);
  const auto b = input(right);
  const auto array = output<Result>(offset + size.a * size.b);
  const auto out = std::span(array.data(), array.size()).subspan(offset);
  auto want = array.read(0, offset);
  std::ranges::copy(every_pair(left, right, F{}), std::back_inserter(want));
  run([&](auto on) { lw::outer(on, a, b, F{}, out); });
  return same(array.read(), want) << " for " << size << " of " << sizeof(Result) << " bytes";
}

// The result's size sets how many are stored at once.
constexpr std::array result_sizes{stores<std::uint8_t>, stores<std::int16_t>, stores<std::uint32_t>,
                                  stores<std::int64_t>};

// Less than a tile, a tall product, a wide one, and enough for several threads.
constexpr sides shapes[] = {{3, 5}, {5000, 3}, {2, 9001}, {401, 397}};

LANEWISE_SUITE(Outer);

TEST_P(Outer, EveryLengthOfEitherSide) {
  for (std::size_t length = 0; length <= longest_swept; ++length) {
    for (const auto check : result_sizes) ASSERT_TRUE(check({1 + length % 5, length}, 0));
    ASSERT_TRUE(stores<std::uint32_t>({length, 1 + length % 7}));
  }
}

TEST_P(Outer, EveryAlignmentOfTheOutput) {
  for (std::size_t offset = 0; offset < 128; ++offset) {
    for (const auto check : result_sizes) ASSERT_TRUE(check({3, 1 + offset * 29 % 90}, offset));
  }
}

TEST_P(Outer, TileBoundaries) {
  for (const auto check : result_sizes) {
    for (const std::size_t length : around_powers_of_two(10, 16)) {
      ASSERT_TRUE(check({1, length}, 0));
      ASSERT_TRUE(check({length, 2}, 0));
    }
  }
}

// A CPU lays short rows end to end, and takes longer ones 64 at a time.
TEST_P(Outer, ManyShortRows) {
  for (const auto check : result_sizes) {
    for (const std::size_t length : around_powers_of_two(1, 8)) {
      ASSERT_TRUE(check({65 + 5000 / length, length}, 0));
    }
  }
}

TEST_P(Outer, RandomShapes) {
  random_bits random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const sides size = random_sides(random, 14, 200'000);
    ASSERT_TRUE(result_sizes[random.below(result_sizes.size())](size, random.below(40)));
  }
}

// One more than the 65,535 blocks of 32 that a grid's second dimension holds.
TEST_P(Outer, GridLimits) {
  EXPECT_TRUE(stores<std::uint32_t>({2'097'121, 1}));
  EXPECT_TRUE(stores<std::uint32_t>({1, 2'097'121}));
}

template <class Part, std::size_t Count>
struct several {
  LANEWISE_HOST_DEVICE std::array<Part, Count> operator()(std::uint32_t a, std::uint16_t b) const {
    std::array<Part, Count> parts{};
    for (std::size_t i = 0; i < Count; ++i) parts[i] = mix<Part>{}(a >> i, b + i);
    return parts;
  }
};

template <class Part, std::size_t Count>
constexpr auto stores_several = stores<std::array<Part, Count>, several<Part, Count>>;

// On a GPU their packs are three 16-byte words, eleven 8-byte words, and one word.
TEST_P(Outer, ResultsOfOtherSizes) {
  for (const auto check : {stores_several<std::uint8_t, 3>, stores_several<std::uint8_t, 11>,
                           stores_several<std::uint32_t, 4>}) {
    for (const sides size : shapes) EXPECT_TRUE(check(size, size.a % 7));
  }
}

// No item of it starts at a multiple of its size.
TEST_P(Outer, AnOutputThatIsOnlyAlignedToItsMembers) {
  using result = std::array<std::uint32_t, 4>;
  const auto left = random_keys<std::uint32_t>(41, 1);
  const auto right = random_keys<std::uint16_t>(67, 2);
  const auto a = input(left);
  const auto b = input(right);
  const auto members = output<std::uint32_t>(1 + 4 * a.size() * b.size());
  const std::span out(reinterpret_cast<result*>(members.data() + 1), a.size() * b.size());
  run([&](auto on) { lw::outer(on, a, b, several<std::uint32_t, 4>{}, out); });
  std::vector<result> got(out.size());
  copy_bytes(got.data(), out.data(), out.size_bytes());
  EXPECT_TRUE(same(got, every_pair(left, right, several<std::uint32_t, 4>{})));
}

template <class Result, class F>
void expect_any_padding_stays() {
  for (const sides size : {sides{9, 1}, {70, 3}, {33, 64}, {7, 1301}}) {
    const auto left = random_keys<std::uint32_t>(size.a, 1);
    const auto right = random_keys<std::uint16_t>(size.b, 2);
    const auto a = input(left);
    const auto b = input(right);
    for (const std::size_t padding : {0, 1, 3, 4, 11, 16, 32, 1000}) {
      const pitched_buffer<Result> out(size.a, size.b, padding);
      run([&](auto on) { lw::outer(on, a, b, F{}, out.view()); });
      EXPECT_TRUE(same(out.read(), every_pair(left, right, F{}))) << size << " + " << padding;
    }
  }
}

TEST_P(Outer, AnyPadding) {
  expect_any_padding_stays<std::int16_t, mix<std::int16_t>>();
  expect_any_padding_stays<std::array<std::uint8_t, 3>, several<std::uint8_t, 3>>();
}

// Rows so long that a GPU's neighbouring blocks take different ones.
TEST_P(Outer, AFewVeryLongRows) { EXPECT_TRUE(stores<std::int64_t>({9, 140'001}, 1)); }

TEST_P(Outer, PromotedIntsNarrowAsByAssignment) {
  const auto bytes = input<std::uint8_t>({1, 200});
  const auto out = output<std::uint8_t>(4);
  run([&](auto on) { lw::outer(on, bytes, bytes, std::plus<>{}, out); });
  EXPECT_TRUE(same(out.read(), {2, 201, 201, 144}));
}

TEST_P(Outer, EachPitchedArrayHasItsOwnPitch) {
  for (const sides size : shapes) {
    const auto left = random_keys<int>(size.a, 1);
    const auto right = random_keys<int>(size.b, 2);
    const pitched_buffer<int> a(left, 1, 2);
    const pitched_buffer<int> b(right, 1, 1);
    const pitched_buffer<int> by_rows(size.a, size.b, 3);
    const pitched_buffer<int> across(size.b, size.a, 1);
    for (const auto* out : {&by_rows, &across}) {
      run([&](auto on) { lw::outer(on, a.view(), b.view(), mix<int>{}, out->view()); });
      EXPECT_TRUE(same(out->read(), every_pair(left, right, mix<int>{}))) << size;
    }
  }
}

TEST_P(Outer, FromIotaAndAMapIntoASink) {
  for (const sides size : shapes) {
    std::vector<std::int64_t> want(size.a * size.b);
    for (std::size_t i = 0; i < want.size(); ++i) want[i] = i / size.b + i % size.b;
    const auto negated = lw::map(std::negate<>{}, lw::iota(size.b));
    const recorder<std::int64_t> out(want.size());
    run([&](auto on) { lw::outer(on, lw::iota(size.a), negated, std::minus<>{}, out.sink()); });
    EXPECT_TRUE(same(out.read(), want)) << size;
  }
}

TEST_P(Outer, ALookupFillsOnBothSidesOfItsValues) {
  const auto values = input<int>({10, 20});
  const auto a = input<std::int64_t>({-1, 1, (std::int64_t{1} << 32)});
  const auto out = output<int>(6);
  run([&](auto on) { lw::outer(on, a, lw::iota(2), std::plus<>{}, lw::lookup(values, out, 0)); });
  EXPECT_TRUE(same(out.read(), {0, 10, 20, 0, 0, 0}));
}

using HugeOuter = in_plain_setting;

// A GPU stores smaller products pair by pair, unless its tiles are tiny.
TEST_F(HugeOuter, LargeProducts) {
  for (const sides size : {sides{2053, 2039}, {900'001, 7}, {37, 1'100'003}}) {
    for (const auto check : result_sizes) EXPECT_TRUE(check(size, size.a % 5));
  }
}

#ifdef __CUDACC__  // a CPU's time goes to the huge sum
struct differs_from_mix {
  const std::uint8_t* out;
  std::size_t columns;

  LANEWISE_HOST_DEVICE bool operator()(std::size_t i) const {
    return out[i] != mix<std::uint8_t>{}(i / columns, i % columns);
  }
};

TEST_F(HugeOuter, MoreThan32BitsOfPairs) {
  if (free_bytes() < 2 * beyond_32_bits) GTEST_SKIP() << "too little memory";
  for (const sides size : {sides{65'567, 65'567}, {1, beyond_32_bits}, {beyond_32_bits, 1}}) {
    const auto out = output<std::uint8_t>(size.a * size.b);
    run([&](auto on) {
      lw::outer(on, lw::iota(size.a), lw::iota(size.b), mix<std::uint8_t>{}, out);
    });
    EXPECT_EQ(count_positions(out.size(), differs_from_mix{out.data(), size.b}), 0U) << size;
  }
}
#endif

}  // namespace
}  // namespace lanewise::test
