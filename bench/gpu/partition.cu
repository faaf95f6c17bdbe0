// Stable partition, beside CUB's partition plus a reversal, and in place beside Thrust's.
#include <thrust/partition.h>
#include <thrust/reverse.h>

#include <cub/device/device_partition.cuh>

#include "harness/device.cuh"
#include "lanewise/partition.hpp"

namespace lanewise::bench {
namespace {

template <class T>
struct is_below {
  T limit;

  __host__ __device__ bool operator()(T item) const { return item < limit; }
};

template <class T>
void measure(session& bench, size_t count, int percent, double goal_ratio = 1) {
  const auto name = label(count, " ", type_name<T>(), ", ", percent, "% selected");
  if (!bench.wants("partition: " + name) && !bench.wants("partition in place: " + name)) return;
  const device_array<T> items(count, spread::uniform, bench.seed);
  const device_array<T> ours(count);
  const device_array<T> theirs(count);
  const device_array<int> our_count(1);
  const device_array<int> their_count(1);
  const is_below<T> selects{static_cast<T>(std::numeric_limits<T>::max() / 100.0 * percent)};
  const timing floor{"two reads, a write", 1.5 * copy_floor(items).seconds};

  result r{.name = "partition: " + name, .items = static_cast<double>(count), .floor = floor};
  r.ours = time([&] { lw::stable_partition(on, items, selects, ours, our_count); });
  const int selected = detail::fetch(on, our_count.data());  // the peer is spared this wait
  r.peers = {{"cub, then reverse", time_cub([&](void* scratch, size_t& bytes) {
                const auto code =
                    cub::DevicePartition::If(scratch, bytes, items.data(), theirs.data(),
                                             their_count.data(), static_cast<int>(count), selects);
                if (scratch != nullptr)
                  thrust::reverse(thrust::cuda::par_nosync, theirs.begin() + selected,
                                  theirs.end());
                return code;
              })}};
  r.goal = times_faster(goal_ratio, r.peers[0]);
  r.agrees = equal(ours, theirs) && equal(our_count, their_count);
  bench.record(r);

  prepared_thrust prepared(3 * count * sizeof(T));
  r = result{.name = "partition in place: " + name, .items = r.items, .floor = floor};
  r.ours = time([&] { lw::stable_partition(on, ours, selects, ours, our_count); },
                [&] { ours.copy_from(items); });
  r.peers = {{"thrust", time(
                            [&] {
                              thrust::stable_partition(prepared.policy(), theirs.begin(),
                                                       theirs.end(), selects);
                            },
                            [&] { theirs.copy_from(items); })}};
  r.agrees = equal(ours, theirs) && equal(our_count, their_count);
  bench.record(r);
}

LANEWISE_BENCHMARK(partition) { measure<std::uint32_t>(bench, size_t{1} << 28, 50, 1.4); }

LANEWISE_BENCHMARK(partition_sweep) {
  constexpr std::array percents{50, 1, 99, 50};
  measure<std::uint32_t>(bench, 1000, 50);
  size_t turn = 0;
  for (const size_t count : sweep_sizes(bench.seed, 8, 1e3, 1e9)) {
    measure<std::uint32_t>(bench, count, percents.at(turn++ % percents.size()));
  }
  for (const size_t count : sweep_sizes(bench.seed + 1, 3, 1e4, 1e9)) {
    measure<std::uint8_t>(bench, count, 50);
    measure<std::uint64_t>(bench, count, 50);
  }
}

}  // namespace
}  // namespace lanewise::bench
