// The sorts that users call inside their own kernels.
#ifdef __CUDACC__

#include "lanewise/sort.hpp"
#include "sort/oracle.hpp"
#include "sort/patterns.hpp"

namespace lanewise::test {
namespace {

// Each group takes a row: `argsort`, and then `sort` of the same keys the other way.
template <class Key, unsigned Threads, int Items, unsigned Groups>
__global__ __launch_bounds__(Threads* Groups) void sort_rows_twice(const Key* keys, unsigned length,
                                                                   Key* sorted, int* positions,
                                                                   Key* reversed) {
  __shared__ group_sorter<Key, Threads, Items> sorters[Groups];
  const unsigned row = threadIdx.x / Threads;
  const auto for_each_key = [&](const auto& use) {
    for (int i = 0; i < Items; ++i) {
      const unsigned column = threadIdx.x % Threads * Items + i;
      if (column < length) use(i, row * length + column);
    }
  };
  Key mine[Items];
  int from[Items];
  for_each_key([&](int i, unsigned at) { mine[i] = keys[at]; });
  sorters[row].argsort(mine, from, length);
  for_each_key([&](int i, unsigned at) {
    sorted[at] = mine[i];
    positions[at] = from[i];
  });
  sorters[row].sort(mine, length, {.descending = true});
  for_each_key([&](int i, unsigned at) { reversed[at] = mine[i]; });
}

template <class Key, unsigned Threads, int Items, unsigned Groups = 1>
void expect_sorts() {
  constexpr unsigned capacity = group_sorter<Key, Threads, Items>::capacity;
  for (const unsigned length : {0U, 1U, 2U, 31U, capacity / 2 + 1, capacity - 1, capacity}) {
    for (const key_pattern pattern : key_patterns) {
      const shape size{Groups, length};
      const auto keys = keys_of<Key>(pattern, size.size(), length);
      const auto in = input(keys);
      const auto sorted = output<Key>(keys.size());
      const auto positions = output<int>(keys.size());
      const auto reversed = output<Key>(keys.size());
      run([&](auto on) {
        detail::launch(on, sort_rows_twice<Key, Threads, Items, Groups>, {1, Threads * Groups},
                       in.data(), length, sorted.data(), positions.data(), reversed.data());
      });
      ASSERT_TRUE(is_argsort_of(sorted.read(), positions.read(), keys, size.offsets(), false))
          << pattern;
      ASSERT_TRUE(is_sort_of(reversed.read(), keys, length, true)) << pattern;
    }
  }
}

LANEWISE_SUITE(GroupSorter);

TEST_P(GroupSorter, EachWarpSortsItsOwnKeys) {
  expect_sorts<float, 32, 1, 3>();
  expect_sorts<std::int16_t, 32, 10, 2>();
}

TEST_P(GroupSorter, ABlockOfAnyNumberOfWarps) {
  expect_sorts<double, 96, 7>();
  expect_sorts<std::int32_t, 1024, 2>();
  expect_sorts<float, 96, 32>();
}

}  // namespace
}  // namespace lanewise::test

#endif
