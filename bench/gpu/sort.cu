// Sorting rows, beside cub::DeviceSegmentedSort.
#include <thrust/transform.h>

#include <cub/device/device_segmented_sort.cuh>
#include <functional>

#include "harness/device.cuh"
#include "lanewise/sort.hpp"

namespace lanewise::bench {
namespace {

constexpr size_t usual_keys = size_t{1} << 26;

struct row_offset {
  size_t length;

  __device__ int operator()(size_t row) const { return static_cast<int>(row * length); }
};

// CUB takes its keys by pointer, so an addition is a kernel of its own.
template <class T, bool Fused = false>
result measure(const std::string& name, size_t rows, size_t length, spread shape,
               std::uint64_t seed) {
  const size_t count = rows * length;
  const device_array<T> keys(count, shape, seed);
  const device_array<T> addends(Fused ? count : 0, shape, seed + 1);
  const device_array<T> sums(addends.size());
  const device_array<int> offsets(rows + 1, row_offset{length});
  const device_array<T> ours(count);
  const device_array<T> theirs(count);

  result r{.name = name, .items = static_cast<double>(count)};
  r.ours = time([&] {
    if constexpr (Fused) {
      lw::sort(on, lw::map(std::plus<>{}, keys, addends), lw::rows(rows, length), ours);
    } else {
      lw::sort(on, keys, lw::rows(rows, length), ours);
    }
  });
  r.peers = {{Fused ? "add, then cub" : "cub", time_cub([&](void* scratch, size_t& bytes) {
                if (Fused && scratch != nullptr) {
                  thrust::transform(thrust::cuda::par_nosync, keys.begin(), keys.end(),
                                    addends.begin(), sums.begin(), cuda::std::plus<T>{});
                }
                return cub::DeviceSegmentedSort::SortKeys(
                    scratch, bytes, Fused ? sums.data() : keys.data(), theirs.data(), count, rows,
                    offsets.data(), offsets.data() + 1);
              })}};
  r.floor = copy_floor(keys);
  if (Fused) r.floor = {"two reads, a write", 1.5 * r.floor.seconds};
  r.agrees = equal(ours, theirs);
  return r;
}

LANEWISE_BENCHMARK(sort) {
  struct variant {
    const char* name;
    decltype(&measure<unsigned>) run;
    spread shape;
    double share_of_goal;
  };
  for (const variant& kind :
       {variant{"uint32", &measure<unsigned>, spread::uniform, 1},
        variant{"uint32, fused add", &measure<unsigned, true>, spread::uniform, 0.65},
        variant{"normal float32", &measure<float>, spread::normal, 0.8}}) {
    for (const size_t length : {3, 8, 32}) {
      const auto name = label("sort: rows of ", length, ", ", kind.name);
      if (!bench.wants(name)) continue;
      result r = kind.run(name, usual_keys / length, length, kind.shape, bench.seed);
      r.goal = card_rate(r.items, kind.share_of_goal * (length == 8 ? 450 : 440),
                         kind.share_of_goal * 350);
      bench.record(r);
    }
  }
}

// Rows that one warp sorts.
LANEWISE_BENCHMARK(sort_sweep) {
  const auto run = [&](auto key, size_t keys, size_t length, spread shape) {
    const auto name = label("sort: ", keys / length, " rows of ", length, ", ", name_of(shape), " ",
                            type_name<decltype(key)>());
    if (bench.wants(name))
      bench.record(measure<decltype(key)>(name, keys / length, length, shape, bench.seed));
  };
  run(0U, 1000, 3, spread::uniform);
  size_t turn = 0;
  for (const size_t length : {2, 5, 9, 17, 33, 65, 100, 129, 256, 300, 512}) {
    const auto sizes = sweep_sizes(bench.seed + length, 3, 1e3, 3e8);
    run(0U, sizes[turn % 3], length, all_spreads.at(turn % all_spreads.size()));
    run(0.0F, sizes[(turn + 1) % 3], length, all_spreads.at((turn + 3) % all_spreads.size()));
    run(std::int64_t{}, sizes[(turn + 2) % 3], length,
        all_spreads.at((turn + 6) % all_spreads.size()));
    ++turn;
  }
}

}  // namespace
}  // namespace lanewise::bench
