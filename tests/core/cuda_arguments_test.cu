// The containers, iterators, lambdas and kinds of memory that CUDA programs bring.
#include <thrust/device_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cuda/functional>
#include <functional>
#include <span>

#include "harness/once.hpp"
#include "lanewise/outer.hpp"
#include "lanewise/partition.hpp"

namespace lanewise::test {
namespace {

using CudaArguments = in_plain_setting;
using ints = std::vector<int>;

struct is_negative {
  __host__ __device__ bool operator()(int item) const { return item < 0; }
};

// Thrust works on the default stream, so the calls on its vectors use `gpu{}`.
ints on_host(const thrust::device_vector<int>& vector) {
  ints items(vector.size());
  thrust::copy(vector.begin(), vector.end(), items.begin());
  return items;
}

TEST_F(CudaArguments, DeviceVectorsTheirIteratorsAndTheirPointers) {
  const thrust::device_vector<int> items(ints{1, -2, 3, -4});
  thrust::device_vector<int> out(ints(4, 0));
  thrust::device_vector<int> count(ints{0});
  lw::stable_partition(gpu{}, items, is_negative{}, out, count);
  EXPECT_EQ(on_host(out), (ints{-2, -4, 1, 3}));
  EXPECT_EQ(on_host(count), ints{2});

  const auto front = lw::range(out.begin(), out.end() - 1);
  const auto back = lw::range(out.begin() + 1, out.end());
  lw::stable_partition(gpu{}, lw::range(items.begin(), items.end() - 1), is_negative{}, back,
                       count.data());
  EXPECT_EQ(on_host(out), (ints{-2, -2, 1, 3}));
  EXPECT_EQ(on_host(count), ints{1});
  EXPECT_EQ(refusal([&](auto on) { lw::stable_partition(on, front, is_negative{}, back, count); }),
            "lanewise::stable_partition: output overlaps items, expected the very same array or a "
            "separate one");
}

struct times {
  int factor;

  __host__ __device__ int operator()(int i) const { return factor * i; }
};

// `count` items, `step` apart.
template <class T>
auto strided(T* first, int step, int count) {
  const auto places =
      thrust::make_transform_iterator(thrust::make_counting_iterator(0), times{step});
  const auto items = thrust::make_permutation_iterator(first, places);
  return lw::range(items, items + count);
}

TEST_F(CudaArguments, FancyIteratorsAsInputsAndOutputs) {
  const auto a = input<int>({10, 0, 20, 0, 30});
  const auto out = in_out(ints(12, 0));
  const auto b = lw::range(thrust::make_counting_iterator(1), thrust::make_counting_iterator(3));
  run([&](auto on) {
    lw::outer(on, strided(a.data() + 4, -2, 3), b, std::plus<>{}, strided(out.data(), 2, 6));
  });
  EXPECT_TRUE(same(out.read(), {31, 0, 32, 0, 21, 0, 22, 0, 11, 0, 12, 0}));
}

#ifdef __NVCC__  // only nvcc lets the library recognise a __device__ lambda

// nvcc takes extended lambdas only in named, public functions, which a test's body is not.
void use_lambdas(const gpu& on, const buffer<int>& products, const buffer<int>& reversed) {
  const int scale = 10;
  const auto both_sides = [] __host__ __device__(std::int64_t i) { return int(i) + 1; };
  const auto proclaimed = cuda::proclaim_return_type<int>(
      [=] __device__(std::int64_t i) { return scale * int(i + 1); });
  lw::outer(
      on, lw::map(both_sides, lw::iota(2)), lw::map(proclaimed, lw::iota(2)),
      [] __device__(int a, int b) { return a * b; }, products);

  int* last = reversed.data() + 3;
  lw::stable_partition(
      on, products, [=] __device__(int item) { return item > 2 * scale; },
      lw::sink([=] __device__(std::int64_t i, int item) { last[-i] = item; }), lw::discard);
}

TEST_F(CudaArguments, DeviceLambdas) {
  const auto products = output<int>(4);
  const auto reversed = output<int>(4);
  run([&](auto on) { use_lambdas(on, products, reversed); });
  EXPECT_TRUE(same(products.read(), {10, 20, 20, 40}));
  EXPECT_TRUE(same(reversed.read(), {20, 20, 10, 40}));
}

#endif

TEST_F(CudaArguments, BothExecutorsReachManagedAndPinnedMemory) {
  int* managed = nullptr;
  int* pinned = nullptr;
  ASSERT_EQ(cudaMallocManaged(&managed, 3 * sizeof(int)), cudaSuccess);
  ASSERT_EQ(cudaMallocHost(&pinned, sizeof(int)), cudaSuccess);
  const std::span items(managed, 3);
  const auto expect_partition = [&](const auto& on) {
    std::ranges::copy(ints{1, 2, -3}, managed);
    *pinned = 0;
    lw::stable_partition(on, items, is_negative{}, items, pinned);
    ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
    EXPECT_EQ(ints(items.begin(), items.end()), (ints{-3, 1, 2}));
    EXPECT_EQ(*pinned, 1);
  };
  expect_partition(current_executor());
  expect_partition(cpu{});
  EXPECT_EQ(cudaFree(managed), cudaSuccess);
  EXPECT_EQ(cudaFreeHost(pinned), cudaSuccess);
}

TEST_F(CudaArguments, TheCpuRefusesDeviceMemory) {
  const auto device = output<int>(3);
  ints host(3, 0);
  int count = 7;
  const auto refusal_of = [&](const auto& items, auto& out) {
    return refusal(
        [&](auto /*on*/) { lw::stable_partition(cpu{}, items, is_negative{}, out, count); });
  };
  const std::string complaint = " is device memory, expected memory that the CPU can reach";
  EXPECT_EQ(refusal_of(device, host), "lanewise::stable_partition: items" + complaint);
  EXPECT_EQ(refusal_of(host, device), "lanewise::stable_partition: output" + complaint);
  EXPECT_TRUE(device.untouched() && count == 7);
}

}  // namespace
}  // namespace lanewise::test
