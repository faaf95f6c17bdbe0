// Sorting from and into everything that is more than a plain array, and what `sort` refuses.
#include <functional>
#include <span>

#include "harness/pitched.hpp"
#include "harness/random.hpp"
#include "harness/recorder.hpp"
#include "lanewise/sort.hpp"
#include "sort/oracle.hpp"

namespace lanewise::test {
namespace {

// Several tiles of each way of sorting.
constexpr shape shapes[] = {{9001, 3}, {301, 32}, {41, 100}, {9, 700}, {2, 20'000}};

std::vector<float> whole_floats(shape size, std::uint64_t seed) {
  return random_between<float>(size.size(), -10'000, 10'000, seed);
}

std::vector<float> sums(std::vector<float> a, const std::vector<float>& b) {
  std::ranges::transform(a, b, a.begin(), std::plus<>{});
  return a;
}

LANEWISE_SUITE(SortArguments);

TEST_P(SortArguments, InPlace) {
  for (const shape size : shapes) {
    const auto keys = random_keys<float>(size.size(), 1);
    const auto array = in_out(keys);
    run([&](auto on) { lw::sort(on, array, lw::rows(size.rows, size.length), array); });
    EXPECT_TRUE(is_sort_of(array.read(), keys, size.length));
  }
}

TEST_P(SortArguments, WithoutRowsTheWholeArrayIsOne) {
  for (const std::size_t count : {0, 1, 5, 600, 70'000}) {
    const auto keys = random_keys<float>(count, 2);
    const auto array = in_out(keys);
    run([&](auto on) { lw::sort(on, array, array, {.descending = true}); });
    EXPECT_TRUE(is_sort_of(array.read(), keys, count, true));
  }
}

TEST_P(SortArguments, ItemsOutsideTheRangeStay) {
  const auto array = in_out<float>({9, 3, 1, 7});
  const auto middle = lw::range(array.data() + 1, array.data() + 3);
  run([&](auto on) { lw::sort(on, middle, middle); });
  EXPECT_TRUE(same(array.read(), {9, 1, 3, 7}));
}

TEST_P(SortArguments, InPlaceUnderAMap) {
  for (const shape size : shapes) {
    const auto left = whole_floats(size, 3);
    const auto right = whole_floats(size, 4);
    const auto a = in_out(left);
    const auto b = in_out(right);
    const auto rows = lw::rows(size.rows, size.length);
    run([&](auto on) { lw::sort(on, lw::map(std::plus<>{}, a, b), rows, a); });
    EXPECT_TRUE(is_sort_of(a.read(), sums(left, right), size.length));
    EXPECT_TRUE(same(b.read(), right));
  }
}

// x86 gives this NaN its sign bit, and a GPU does not.
TEST_P(SortArguments, ANaNThatTheMapMakesComesLast) {
  for (const bool descending : {false, true}) {
    const auto a = in_out<float>({INFINITY, 2, 1});
    const auto b = in_out<float>({-INFINITY, 2, 3});
    run([&](auto on) { lw::sort(on, lw::map(std::plus<>{}, a, b), a, {descending}); });
    EXPECT_TRUE(same(a.read(0, 2), {4, 4}));
    EXPECT_TRUE(std::isnan(a.read()[2]));
  }
}

TEST_P(SortArguments, EachPitchedArrayHasItsOwnPitch) {
  for (const shape size : shapes) {
    const auto left = whole_floats(size, 5);
    const auto right = whole_floats(size, 6);
    const pitched_buffer<float> a(left, size.length, 1);
    const pitched_buffer<float> b(right, size.length, 0);
    const pitched_buffer<float> c(size.rows, size.length, 13);
    // The rows of a pitched array need not be the rows that are sorted.
    const pitched_buffer<float> across(size.length, size.rows, 2);
    const auto keys = lw::map(std::plus<>{}, a.view(), b.view());
    for (const auto* out : {&c, &across, &a}) {
      run([&](auto on) { lw::sort(on, keys, lw::rows(size.rows, size.length), out->view()); });
      EXPECT_TRUE(is_sort_of(out->read(), sums(left, right), size.length));
    }
  }
}

struct scramble {
  LANEWISE_HOST_DEVICE int operator()(std::int64_t i) const { return int(i * 7919 % 10'007); }
};

TEST_P(SortArguments, FromANestedMapIntoASink) {
  for (const shape size : shapes) {
    std::vector<int> keys(size.size());
    for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = -scramble{}(std::int64_t(i));
    const auto lazy = lw::map(std::negate<>{}, lw::map(scramble{}, lw::iota(size.size())));
    const recorder<int> out(size.size());
    run([&](auto on) { lw::sort(on, lazy, lw::rows(size.rows, size.length), out.sink()); });
    EXPECT_TRUE(is_sort_of(out.read(), keys, size.length));
  }
}

TEST_P(SortArguments, IntoALookup) {
  const auto indices = input<int>({2, -1, 0, 3, 1, 1});
  const auto values = input<float>({10, 20, 30});
  const auto out = output<float>(6);
  run([&](auto on) { lw::sort(on, indices, lw::rows(2, 3), lw::lookup(values, out, -5)); });
  EXPECT_TRUE(same(out.read(), {-5, 10, 30, 20, 20, -5}));
}

TEST_P(SortArguments, IntoAWiderType) {
  for (const shape size : shapes) {
    const auto keys = random_keys<int>(size.size(), 7);
    const auto in = input(keys);
    const auto out = output<double>(keys.size());
    run([&](auto on) { lw::sort(on, in, lw::rows(size.rows, size.length), out); });
    EXPECT_TRUE(is_sort_of<double>(out.read(), {keys.begin(), keys.end()}, size.length));
  }
}

TEST_P(SortArguments, WrongSizesAreRefused) {
  const auto keys = input(std::vector<float>(12));
  const auto out = output<float>(10);
  EXPECT_EQ(refusal([&](auto on) { lw::sort(on, keys, lw::rows(4, 3), out); }),
            "lanewise::sort: output has 10 items, expected 12");
  EXPECT_EQ(refusal([&](auto on) { lw::sort(on, keys, lw::rows(5, 2), out); }),
            "lanewise::sort: keys has 12 items, expected 10 (5 rows of 2)");
  EXPECT_TRUE(out.untouched());
}

TEST_P(SortArguments, AnOverlapUnderAMapIsRefused) {
  const auto array = output<float>(9);
  const std::span a(array.data(), 4);
  const std::span b(array.data() + 3, 4);
  EXPECT_EQ(refusal([&](auto on) { lw::sort(on, lw::map(std::plus<>{}, a, b), a); }),
            "lanewise::sort: output overlaps keys, expected the very same array or a separate one");
  EXPECT_TRUE(array.untouched());
}

}  // namespace
}  // namespace lanewise::test
