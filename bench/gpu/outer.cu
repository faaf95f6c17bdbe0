// The Cartesian product of `a | b`, beside Thrust and CUB over a flat pair number.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/tabulate.h>

#include <cub/device/device_reduce.cuh>
#include <functional>

#include "harness/device.cuh"
#include "lanewise/outer.hpp"

namespace lanewise::bench {
namespace {

template <class Number, class Result>
struct pair_at {
  const unsigned* a;
  const unsigned* b;
  Number columns;

  __host__ __device__ Result operator()(Number pair) const {
    return a[pair / columns] | b[pair % columns];
  }
};

void stored(session& bench, size_t rows, size_t columns, double share_of_floor = 0) {
  const auto name = label("outer: ", rows, " x ", columns, ", stored");
  if (!bench.wants(name)) return;
  const size_t pairs = rows * columns;
  const device_array<unsigned> a(rows, spread::uniform, bench.seed);
  const device_array<unsigned> b(columns, spread::uniform, bench.seed + 1);
  const device_array<unsigned> ours(pairs);
  const device_array<unsigned> theirs(pairs);

  result r{.name = name, .items = static_cast<double>(pairs)};
  const double moved = static_cast<double>(pairs + rows + columns) / r.items;
  r.floor = {"memset", moved * time([&] { cudaMemsetAsync(theirs.data(), 7, 4 * pairs); })};
  r.ours = time([&] { lw::outer(on, a, b, std::bit_or<>{}, ours); });
  const pair_at<unsigned, unsigned> pair{a.data(), b.data(), static_cast<unsigned>(columns)};
  r.peers = {{"thrust", time([&] {
                thrust::tabulate(thrust::cuda::par_nosync, theirs.begin(), theirs.end(), pair);
              })}};
  if (share_of_floor != 0) r.goal = share_of(share_of_floor, r.floor);
  r.agrees = equal(ours, theirs);
  bench.record(r);
}

template <class Total>
void summed(session& bench, size_t rows, size_t columns, double goal_rate = 0) {
  const auto name = label("outer_reduce: ", rows, " x ", columns, ", sum in ", type_name<Total>());
  if (!bench.wants(name)) return;
  const device_array<unsigned> a(rows, spread::uniform, bench.seed);
  const device_array<unsigned> b(columns, spread::uniform, bench.seed + 1);
  const device_array<Total> ours(1);
  const device_array<Total> theirs(1);

  result r{.name = name, .items = static_cast<double>(rows * columns)};
  r.ours = time(
      [&] { lw::outer_reduce(on, a, b, std::bit_or<>{}, lw::sum<Total>{}, lw::over::all, ours); });
  const auto reduce = [&](auto pairs) {
    using number = decltype(pairs);
    const auto terms = thrust::make_transform_iterator(
        thrust::make_counting_iterator(number{0}),
        pair_at<number, Total>{a.data(), b.data(), static_cast<number>(columns)});
    return time_cub([&](void* scratch, size_t& bytes) {
      return cub::DeviceReduce::Sum(scratch, bytes, terms, theirs.data(), pairs);
    });
  };
  const size_t pairs = rows * columns;
  r.peers = {{"cub", pairs >> 31 == 0 ? reduce(static_cast<unsigned>(pairs)) : reduce(pairs)}};
  if (goal_rate != 0) r.goal = card_rate(r.items, goal_rate, goal_rate);
  r.agrees = equal(ours, theirs);
  bench.record(r);
}

LANEWISE_BENCHMARK(outer) {
  stored(bench, 16'384, 16'381, 0.95);
  stored(bench, size_t{1} << 26, 3, 0.9);
  stored(bench, 64, size_t{1} << 22, 0.9);
  summed<std::uint32_t>(bench, size_t{1} << 17, size_t{1} << 17, 10'000);
  summed<std::uint64_t>(bench, size_t{1} << 17, size_t{1} << 17, 5'000);
}

LANEWISE_BENCHMARK(outer_sweep) {
  stored(bench, 37, 29);
  summed<std::uint64_t>(bench, 37, 29);
  size_t turn = 0;
  for (const size_t pairs : sweep_sizes(bench.seed, 9, 1e3, 1e9)) {
    const auto side = static_cast<size_t>(std::sqrt(pairs));
    const size_t rows = std::array{side, size_t{5}, pairs / 7}.at(turn++ % 3);
    stored(bench, rows, pairs / rows);
    summed<std::uint64_t>(bench, rows, pairs / rows);
  }
}

}  // namespace
}  // namespace lanewise::bench
