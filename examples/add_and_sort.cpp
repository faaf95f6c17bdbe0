// Adds two batches of short vectors and sorts each sum. The sums are never stored unsorted.
#include <functional>

#include "lanewise/sort.hpp"
#include "support.hpp"
#ifdef __CUDACC__
#include <thrust/sequence.h>

#include <cub/device/device_segmented_sort.cuh>
#endif

using namespace example;

constexpr int length = 3;

void add_and_sort(const array<int>& a, const array<int>& b, array<int>& c) {
  lw::sort(on, lw::map(std::plus<>{}, a, b), lw::rows(a.size() / length, length), c);
}

void small_input() {
  const array<int> a{2, 5, 8, 7, 3, 1};
  const array<int> b{8, 4, 6, 4, 2, 9};
  array<int> c(a.size());
  add_and_sort(a, b, c);

  show("a", a);
  show("b", b);
  show_answer("c", c, {9, 10, 14, 5, 10, 11});
}

void large_input() {
  constexpr int rows = 7'000'000;
  constexpr int items = rows * length;
  const std::uniform_int_distribution<int> values(0, 1'000'000);
  const auto host_a = random_items(items, values);
  const auto host_b = random_items(items, values);
  const array<int> a(host_a);
  const array<int> b(host_b);

  race<int> ways("7 million pairs of 3-vectors", items);
  ways.reference("std::transform, std::sort of each row", [&](auto& c) {
    std::ranges::transform(host_a, host_b, c.begin(), std::plus<>{});
    for (auto row = c.begin(); row != c.end(); row += length) std::sort(row, row + length);
  });
#ifdef __CUDACC__
  array<char> cub_scratch;
  array<int> sums(items);
  array<int> offsets(rows + 1);
  thrust::sequence(offsets.begin(), offsets.end(), 0, length);
  ways.enter("thrust::transform, cub::DeviceSegmentedSort", [&](auto& c) {
    thrust::transform(thrust::cuda::par_nosync, a.begin(), a.end(), b.begin(), sums.begin(),
                      cuda::std::plus<int>{});
    run_cub(cub_scratch, [&](void* scratch, std::size_t& bytes) {
      const int* starts = offsets.data().get();
      return cub::DeviceSegmentedSort::SortKeys(scratch, bytes, sums.data().get(), c.data().get(),
                                                items, rows, starts, starts + 1);
    });
  });
#endif
  ways.enter("lw::sort of lw::map", [&](auto& c) { add_and_sort(a, b, c); });
}

int main() { return run("4. Add 3-vectors and sort each sum", {small_input, large_input}); }
