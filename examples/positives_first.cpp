// The positive items, then the rest, both in input order. The count stays in the executor's memory,
// so on the GPU the call does not wait.
#include "lanewise/partition.hpp"
#include "support.hpp"
#ifdef __CUDACC__
#include <thrust/reverse.h>

#include <cub/device/device_partition.cuh>
#endif

using namespace example;

struct is_positive {
  LANEWISE_HOST_DEVICE bool operator()(int item) const { return item > 0; }
};

void put_positives_first(const array<int>& items, array<int>& out, array<int>& count) {
  lw::stable_partition(on, items, is_positive{}, out, count);
}

void small_input() {
  const array<int> items{0, 2, -2, -1, 1, 3};
  array<int> out(items.size());
  array<int> count(1);
  put_positives_first(items, out, count);

  show("items", items);
  show_answer("out", out, {2, 1, 3, 0, -2, -1});
  show_answer("count", count, {3});
}

void large_input() {
  const auto host_items = random_items(30'000'000, std::uniform_int_distribution<int>(-999, 999));
  const array<int> items(host_items);
  array<int> count(1);
  int positives = 0;

  race<int> ways("30 million items, half of them positive", items.size());
  ways.reference("std::count_if, std::partition_copy", [&](auto& out) {
    positives = static_cast<int>(std::ranges::count_if(host_items, is_positive{}));
    std::ranges::partition_copy(host_items, out.begin(), out.begin() + positives, is_positive{});
  });
#ifdef __CUDACC__
  // CUB writes the rest backwards. It is given the count, which it would have to wait for.
  array<char> cub_scratch;
  ways.enter("cub::DevicePartition, thrust::reverse", [&](auto& out) {
    run_cub(cub_scratch, [&](void* scratch, std::size_t& bytes) {
      return cub::DevicePartition::If(scratch, bytes, items.data().get(), out.data().get(),
                                      count.data().get(), static_cast<int>(items.size()),
                                      is_positive{});
    });
    thrust::reverse(thrust::cuda::par_nosync, out.begin() + positives, out.end());
  });
  count[0] = 0;
#endif
  ways.enter("lw::stable_partition", [&](auto& out) { put_positives_first(items, out, count); });
  verify("count", count, {positives});
}

int main() { return run("3. Positives first, in order", {small_input, large_input}); }
