// Needs each of the flags that the target carries: for C++20, std::bit_or and the lambdas.
#include <algorithm>
#include <cstdio>
#include <functional>
#include <lanewise/lanewise.hpp>
#include <span>

namespace lw = lanewise;

int main() {
  int* memory = nullptr;
  if (cudaMallocManaged(&memory, 9 * sizeof(int)) != cudaSuccess) {
    std::puts("built, but not run: no GPU");
    return 77;
  }
  const std::span<int> product(memory, 4);
  const std::span<int> out(memory + 4, 4);
  int* count = memory + 8;

  const auto a = lw::map([] __host__ __device__(long i) { return 1 << i; }, lw::iota(2));
  const auto is_large = [] __host__ __device__(int x) { return x > 2; };
  lw::outer(lw::gpu{}, a, a, std::bit_or<>{}, product);
  lw::stable_partition(lw::gpu{}, product, is_large, out, count);

  const int want[] = {3, 3, 1, 2};
  const bool ran = cudaDeviceSynchronize() == cudaSuccess;
  return ran && *count == 2 && std::ranges::equal(out, want) ? 0 : 1;
}
