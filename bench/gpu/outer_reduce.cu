// The reduced product, beside the forms that Thrust and CUB offer for each shape.
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <functional>

#include "gpu/outer_peers.cuh"
#include "lanewise/outer.hpp"

namespace lanewise::bench {
namespace {

template <class Total>
void summed(session& bench, shape size, double goal_rate = 0) {
  const auto name = label("outer_reduce: ", size.name(), ", sum in ", type_name<Total>());
  if (!bench.wants(name)) return;
  const random_sides<unsigned> in(bench, size);
  const device_array<Total> ours(1);
  const device_array<Total> theirs(1);

  result r{.name = name, .items = static_cast<double>(size.pairs())};
  r.ours = time([&] {
    lw::outer_reduce(on, in.a, in.b, std::bit_or<>{}, lw::sum<Total>{}, lw::over::all, ours);
  });
  const auto reduce = [&]<class Number>(Number pairs) {
    const pair_at<unsigned, std::bit_or<>, row_and_column<Number>, Total> term{
        in.a.data(), in.b.data(), {}, {static_cast<Number>(size.columns)}};
    return time_cub([&](void* scratch, size_t& bytes) {
      return cub::DeviceReduce::Sum(scratch, bytes, numbered<Number>(term), theirs.data(), pairs);
    });
  };
  const size_t pairs = size.pairs();
  r.peers = {{"cub", pairs >> 31 == 0 ? reduce(static_cast<unsigned>(pairs)) : reduce(pairs)}};
  if (goal_rate != 0) r.goal = card_rate(r.items, goal_rate, goal_rate);
  r.agrees = equal(ours, theirs);
  bench.record(r);
}

struct nearest_to_row {
  const float* a;
  const float* b;
  int columns;

  __device__ int operator()(size_t i) const { return nearest_of(a[i], b, 0, columns); }
};

struct distance_and_column {
  const float* a;
  const float* b;
  unsigned columns;

  __host__ __device__ std::uint64_t operator()(unsigned pair) const {
    return with_position(distance{}(a[pair / columns], b[pair % columns]), pair % columns);
  }
};

struct row_start {
  unsigned columns;

  __host__ __device__ unsigned operator()(unsigned row) const { return row * columns; }
};

// Each peer is left out where it would take a hundred times as long as the best.
void nearest(session& bench, shape size, double goal_rate = 0) {
  const auto name = label("outer_reduce: ", size.name(), ", argmin by row");
  if (!bench.wants(name)) return;
  const random_sides<float> in(bench, size);
  const device_array<int> ours(size.rows);
  const device_array<int> theirs(size.rows);

  result r{.name = name, .items = static_cast<double>(size.pairs()), .agrees = true};
  r.ours =
      time([&] { lw::outer_reduce(on, in.a, in.b, distance{}, lw::argmin{}, lw::over::b, ours); });
  const auto add_peer = [&](const char* peer, double seconds) {
    r.peers.push_back({peer, seconds});
    r.agrees &= equal(ours, theirs);
    theirs.poison();
  };
  const auto columns = static_cast<unsigned>(size.columns);
  const auto terms = numbered(distance_and_column{in.a.data(), in.b.data(), columns});
  const auto out = thrust::make_transform_output_iterator(theirs.data(), position_in{});
  if (size.rows * 10 > size.columns) {
    add_peer("thread a row", time_tabulate(theirs, nearest_to_row{in.a.data(), in.b.data(),
                                                                  static_cast<int>(columns)}));
  }
  if (size.rows <= 8) {
    add_peer("cub for each row", time_cub([&](void* scratch, size_t& bytes) {
               for (size_t i = 0; i < size.rows; ++i) {
                 cub::DeviceReduce::Reduce(scratch, bytes, terms + i * columns, out + i, columns,
                                           cuda::minimum<>{}, ~std::uint64_t{0});
               }
               return cudaGetLastError();
             }));
  }
  if (size.columns > 20 && size.columns / size.rows < 100'000) {
    const auto starts = numbered(row_start{columns});
    add_peer("cub segmented", time_cub([&](void* scratch, size_t& bytes) {
               return cub::DeviceSegmentedReduce::Reduce(
                   scratch, bytes, terms, out, static_cast<int>(size.rows), starts, starts + 1,
                   cuda::minimum<>{}, ~std::uint64_t{0});
             }));
  }
  if (goal_rate != 0) r.goal = card_rate(r.items, goal_rate, goal_rate);
  bench.record(r);
}

LANEWISE_BENCHMARK(outer_reduce) {
  summed<std::uint32_t>(bench, {1 << 17, 1 << 17}, 10'000);
  summed<std::uint64_t>(bench, {1 << 17, 1 << 17}, 5'000);
  nearest(bench, {1 << 15, 1 << 15}, 4'000);
  for (const shape size : {shape{1 << 26, 3}, {3, 1 << 26}, {1, 1 << 26}}) {
    summed<std::uint64_t>(bench, size);
    nearest(bench, size);
  }
}

LANEWISE_BENCHMARK(outer_reduce_sweep) {
  for (const shape size : sweep_shapes(bench.seed, 15, 1e9)) {
    summed<std::uint64_t>(bench, size);
    nearest(bench, size);
  }
}

}  // namespace
}  // namespace lanewise::bench
