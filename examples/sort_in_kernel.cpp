// Sorting inside your own kernel, on the GPU alone. Each block finds the points nearest to one
// probe: it works out their distances, and sorts them without writing them to memory.
#ifdef __CUDACC__

#include <numeric>

#include "lanewise/sort.hpp"
#include "support.hpp"

using namespace example;

constexpr int threads = 128;
constexpr int points_per_thread = 8;
constexpr int wanted = 5;

__global__ __launch_bounds__(threads) void find_nearest(const float* points, int count,
                                                        const float* probes, int* nearest) {
  __shared__ lw::block_sorter<float, threads, points_per_thread> sorter;  // or lw::warp_sorter
  const int first = threadIdx.x * points_per_thread;
  float distances[points_per_thread];
  int positions[points_per_thread];
  for (int i = 0; i < points_per_thread; ++i) {
    if (first + i < count) distances[i] = fabsf(points[first + i] - probes[blockIdx.x]);
  }
  sorter.argsort(distances, positions, count);
  for (int i = 0; i < points_per_thread; ++i) {
    if (first + i < wanted) nearest[blockIdx.x * wanted + first + i] = positions[i];
  }
}

void nearest_points() {
  constexpr int count = 1'000;
  const std::uniform_real_distribution<float> unit;
  const auto points = random_items(count, unit);
  const auto probes = random_items(3, unit);
  const array<float> device_points(points);
  const array<float> device_probes(probes);
  array<int> nearest(probes.size() * wanted);
  find_nearest<<<probes.size(), threads>>>(span_of(device_points).data(), count,
                                           span_of(device_probes).data(), span_of(nearest).data());
  wait();

  std::vector<int> want;
  for (const float probe : probes) {
    std::vector<int> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int i) { return std::abs(points[i] - probe); });
    want.insert(want.end(), order.begin(), order.begin() + wanted);
  }
  show_answer("nearest", nearest, want);
}

int main() { return run("The five nearest points to each of three probes", {nearest_points}); }

#endif
