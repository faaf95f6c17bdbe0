// Every a[i] | b[j], row by row; or their sum, without storing them.
#include <cstdint>
#include <functional>

#include "lanewise/outer.hpp"
#include "support.hpp"
#ifdef __CUDACC__
#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_reduce.cuh>
#endif

using namespace example;

void store_pairs(const array<unsigned>& a, const array<unsigned>& b, array<unsigned>& product) {
  lw::outer(on, a, b, std::bit_or<>{}, product);
}

void sum_pairs(const array<unsigned>& a, const array<unsigned>& b, array<std::uint64_t>& total) {
  lw::outer_reduce(on, a, b, std::bit_or<>{}, lw::sum{}, lw::over::all, total);
}

void small_input() {
  const array<unsigned> a{1, 2, 4};
  const array<unsigned> b{8, 3};
  array<unsigned> product(a.size() * b.size());
  array<std::uint64_t> total(1);
  store_pairs(a, b, product);
  sum_pairs(a, b, total);

  show("a", a);
  show("b", b);
  show_answer("product", product, {9, 3, 10, 3, 12, 7});
  show_answer("total", total, {44});
}

#ifdef __CUDACC__
// The usual way on the GPU: number the pairs, and divide to find each one's items.
struct or_of_pair {
  std::span<const unsigned> a;
  std::span<const unsigned> b;

  __host__ __device__ unsigned operator()(unsigned pair) const {
    const auto columns = static_cast<unsigned>(b.size());
    return a[pair / columns] | b[pair % columns];
  }
};
#endif

void large_product() {
  const auto host_a = random_items(6'000, std::uniform_int_distribution<unsigned>());
  const auto host_b = random_items(6'001, std::uniform_int_distribution<unsigned>());
  const array<unsigned> a(host_a);
  const array<unsigned> b(host_b);

  race<unsigned> ways("6,000 x 6,001 pairs, stored", a.size() * b.size());
  ways.reference("std::transform of each row", [&](auto& product) {
    auto row = product.begin();
    for (const unsigned x : host_a) {
      row = std::ranges::transform(host_b, row, [x](unsigned y) { return x | y; }).out;
    }
  });
#ifdef __CUDACC__
  ways.enter("thrust::transform", [&](auto& product) {
    const thrust::counting_iterator<unsigned> pairs(0);
    thrust::transform(thrust::cuda::par_nosync, pairs, pairs + product.size(), product.begin(),
                      or_of_pair{span_of(a), span_of(b)});
  });
#endif
  ways.enter("lw::outer", [&](auto& product) { store_pairs(a, b, product); });
}

void large_sum() {
  const auto host_a = random_items(30'000, std::uniform_int_distribution<unsigned>());
  const auto host_b = random_items(30'001, std::uniform_int_distribution<unsigned>());
  const array<unsigned> a(host_a);
  const array<unsigned> b(host_b);

  race<std::uint64_t> ways("30,000 x 30,001 pairs, summed in 64 bits", 1);
  ways.reference("two plain loops", [&](auto& total) {
    std::uint64_t sum = 0;
    for (const unsigned x : host_a) {
      for (const unsigned y : host_b) sum += x | y;
    }
    total[0] = sum;
  });
#ifdef __CUDACC__
  array<char> cub_scratch;
  ways.enter("cub::DeviceReduce", [&](auto& total) {
    run_cub(cub_scratch, [&](void* scratch, std::size_t& bytes) {
      return cub::DeviceReduce::TransformReduce(
          scratch, bytes, thrust::counting_iterator<unsigned>(0), total.data().get(),
          static_cast<unsigned>(a.size() * b.size()), cuda::std::plus<std::uint64_t>{},
          or_of_pair{span_of(a), span_of(b)}, std::uint64_t{0});
    });
  });
#endif
  ways.enter("lw::outer_reduce", [&](auto& total) { sum_pairs(a, b, total); });
}

int main() { return run("2. The OR of every pair", {small_input, large_product, large_sum}); }
