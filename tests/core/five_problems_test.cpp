// The small answers of the README's five problems.
#include <functional>

#include "harness/test.hpp"
#include "lanewise/lanewise.hpp"

namespace lanewise::test {
namespace {

LANEWISE_SUITE(FiveProblems);

TEST_P(FiveProblems, NextKeyWithinTen) {
  const auto a = input<int>({2, 3, 3, 15, 4, 4, 8, 32, 9, 9, 9, 13, 14});
  const auto b = input<int>({1, 4, 5, 6, 7, 9, 10, 15, 23, 54});
  const auto r = output<int>(a.size());
  run([&](auto on) {
    lw::asof(on, b, a, lw::lookup(b, r, 0), {.direction = lw::direction::forward, .tolerance = 10});
  });
  EXPECT_TRUE(same(r.read(), {4, 4, 4, 15, 4, 4, 9, 0, 9, 9, 9, 15, 15}));
}

TEST_P(FiveProblems, OrOfEveryPair) {
  const auto a = input<unsigned>({1, 2, 4});
  const auto b = input<unsigned>({8, 3});
  const auto product = output<unsigned>(6);
  const auto total = output<std::uint64_t>(1);
  run([&](auto on) {
    lw::outer(on, a, b, std::bit_or<>{}, product);
    lw::outer_reduce(on, a, b, std::bit_or<>{}, lw::sum{}, lw::over::all, total);
  });
  EXPECT_TRUE(same(product.read(), {9, 3, 10, 3, 12, 7}));
  EXPECT_TRUE(same(total.read(), {44}));
}

struct is_positive {
  LANEWISE_HOST_DEVICE bool operator()(int item) const { return item > 0; }
};

TEST_P(FiveProblems, PositivesFirst) {
  const auto items = input<int>({0, 2, -2, -1, 1, 3});
  const auto out = output<int>(6);
  const auto count = output<int>(1);
  run([&](auto on) { lw::stable_partition(on, items, is_positive{}, out, count); });
  EXPECT_TRUE(same(out.read(), {2, 1, 3, 0, -2, -1}));
  EXPECT_TRUE(same(count.read(), {3}));
}

TEST_P(FiveProblems, AddAndSort) {
  const auto a = input<int>({2, 5, 8, 7, 3, 1});
  const auto b = input<int>({8, 4, 6, 4, 2, 9});
  const auto c = output<int>(6);
  run([&](auto on) { lw::sort(on, lw::map(std::plus<>{}, a, b), lw::rows(2, 3), c); });
  EXPECT_TRUE(same(c.read(), {9, 10, 14, 5, 10, 11}));
}

TEST_P(FiveProblems, NearestEnergy) {
  const lw::sorted_index grid(current_executor(), input<double>({1e-5, 0.025, 6.5, 6.75, 2e7}));
  const auto particles = input<double>({0, 0.02, 6.625, 6.7, 1e9});
  const auto nearest = output<int>(particles.size());
  run([&](auto on) {
    lw::asof(on, grid, particles, nearest, {.direction = lw::direction::nearest});
  });
  EXPECT_TRUE(same(nearest.read(), {0, 1, 2, 3, 4}));
}

}  // namespace
}  // namespace lanewise::test
