// The containers, iterators and functors of ordinary C++, on the CPU.
#ifndef __CUDACC__

#include <array>
#include <deque>
#include <span>

#include "harness/once.hpp"
#include "lanewise/outer.hpp"
#include "lanewise/partition.hpp"
#include "lanewise/sort.hpp"

namespace lanewise::test {
namespace {

using HostArguments = in_plain_setting;
using ints = std::vector<int>;

bool is_negative(int item) { return item < 0; }

TEST_F(HostArguments, CArraysAndStandardContainers) {
  const int c_array[] = {3, 1, 2};
  std::array<int, 3> array{};
  ints vector(3);
  int last[3] = {};
  lw::sort(cpu{}, c_array, array);
  lw::sort(cpu{}, array, std::span(vector), {.descending = true});
  lw::sort(cpu{}, ints{5, 6, 4}, last);
  EXPECT_EQ(array, (std::array{1, 2, 3}));
  EXPECT_EQ(vector, (ints{3, 2, 1}));
  EXPECT_EQ(ints(last, last + 3), (ints{4, 5, 6}));
}

TEST_F(HostArguments, EmptyContainersHaveNullData) {
  ints none;
  int count = -1;
  lw::sort(cpu{}, none, none);
  lw::stable_partition(cpu{}, none, is_negative, none, count);
  EXPECT_EQ(count, 0);
}

TEST_F(HostArguments, IteratorsThatAreNotContiguous) {
  const std::deque<int> keys{2, 9, 4, 7, 1, 8};
  ints out(6);
  lw::sort(cpu{}, lw::range(keys.begin(), keys.end()), lw::rows(2, 3),
           lw::range(out.rbegin(), out.rend()));
  EXPECT_EQ(out, (ints{8, 7, 1, 9, 4, 2}));
}

// The checks cannot see that these are one array, so the call has to assume it.
TEST_F(HostArguments, InPlaceThroughIterators) {
  std::deque<int> items;
  for (int i = 0; i < 300'000; ++i) items.push_back(i % 3 == 0 ? -i : i);
  std::deque<int> want = items;
  std::stable_partition(want.begin(), want.end(), is_negative);
  const auto all = lw::range(items.begin(), items.end());
  int count = 0;
  lw::stable_partition(cpu{.threads = 3}, all, is_negative, all, count);
  EXPECT_TRUE(items == want);
  EXPECT_EQ(count, 99'999);
}

TEST_F(HostArguments, ContiguousIteratorsAreCheckedForOverlap) {
  ints keys(4);
  const auto front = lw::range(keys.cbegin(), keys.cend() - 1);
  const auto back = lw::range(keys.begin() + 1, keys.end());
  EXPECT_EQ(refusal([&](auto on) { lw::sort(on, front, back); }),
            "lanewise::sort: output overlaps keys, expected the very same array or a separate one");
}

TEST_F(HostArguments, ACountIsAVariableAPointerOrAnArray) {
  ints items{1, -2, -3};
  int variable = 0;
  int pointee = 0;
  int c_array[1] = {};
  ints vector(1);
  lw::stable_partition(cpu{}, items, is_negative, items, variable);
  lw::stable_partition(cpu{}, items, is_negative, items, &pointee);
  lw::stable_partition(cpu{}, items, is_negative, items, c_array);
  lw::stable_partition(cpu{}, items, is_negative, items, vector);
  EXPECT_EQ((ints{variable, pointee, c_array[0], vector[0]}), ints(4, 2));
}

TEST_F(HostArguments, AProductTakesItemsThatOwnMemory) {
  const std::deque<std::string> stems{"a", "b"};
  const std::vector<std::string> endings{"x", "y"};
  std::vector<std::string> out(4, "a string long enough to live on the heap");
  lw::outer(cpu{}, lw::range(stems.begin(), stems.end()), endings, std::plus<>{}, out);
  EXPECT_EQ(out, (std::vector<std::string>{"ax", "ay", "bx", "by"}));
}

TEST_F(HostArguments, FunctorsMayOwnMemoryAndNeedNotBeConst) {
  auto weigh = [weights = ints{1, 10, 100}](std::int64_t i, int b) mutable {
    return weights[i] * b;
  };
  std::int64_t total = 0;
  lw::outer_reduce(cpu{}, lw::iota(3), ints{2, 3}, weigh, lw::sum{}, lw::over::all, total);
  EXPECT_EQ(total, 555);
}

}  // namespace
}  // namespace lanewise::test

#endif
