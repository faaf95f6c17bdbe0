// Selecting, splitting and permuting, beside CUB and Thrust.
#include <thrust/binary_search.h>
#include <thrust/gather.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/partition.h>
#include <thrust/scatter.h>

#include <algorithm>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_select.cuh>

#include "harness/device.cuh"
#include "lanewise/partition.hpp"
#include "lanewise/permute.hpp"

namespace lanewise::bench {
namespace {

// A struct of several members, which the predicate sees as its first.
template <class Member, int Count>
struct record {
  Member members[Count];

  __host__ __device__ explicit operator unsigned() const { return members[0]; }
};

template <class Item>
struct random_item {
  std::uint64_t seed;

  __device__ Item operator()(size_t i) const {
    std::uint64_t words[(sizeof(Item) + 7) / 8];
    for (size_t word = 0; word < std::size(words); ++word)
      words[word] = random_bits(seed + word, i);
    Item item;
    memcpy(&item, words, sizeof(Item));
    return item;
  }
};

struct in_first_percent {
  unsigned percent;

  template <class Item>
  __host__ __device__ bool operator()(const Item& item) const {
    return (static_cast<unsigned>(item) & 0xff) * 100 < percent * 256;
  }
};

template <class Item>
void split_cases(session& bench, size_t count, unsigned percent, bool has_card_goals = false) {
  const auto name = label(count, " items of ", sizeof(Item), " bytes, ", percent, "% selected");
  if (!bench.wants("select: " + name) && !bench.wants("two outputs: " + name)) return;
  const device_array<Item> items(count, random_item<Item>{bench.seed});
  const device_array<Item> ours(count);
  const device_array<Item> theirs(count);
  const device_array<int> our_count(1);
  const device_array<int> their_count(1);
  const in_first_percent selects{percent};
  const timing copy = copy_floor(items);
  const auto microseconds = [&](double on_h200, double on_h100) {
    const auto size = static_cast<double>(count);
    return has_card_goals ? card_rate(size, size / on_h200 / 1e3, size / on_h100 / 1e3) : timing{};
  };

  result r{.name = "select: " + name,
           .items = static_cast<double>(count),
           .goal = microseconds(480, 610)};
  r.ours = time([&] { lw::select(on, items, selects, ours, our_count); });
  r.peers = {{"cub", time_cub([&](void* scratch, size_t& bytes) {
                return cub::DeviceSelect::If(scratch, bytes, items.data(), theirs.data(),
                                             their_count.data(), static_cast<int>(count), selects);
              })}};
  r.floor = {"a read, the writes", copy.seconds * (100 + percent) / 200};
  r.agrees = same_bytes(ours, theirs) && equal(our_count, their_count);
  bench.record(r);

  const int selected = detail::fetch(on, our_count.data());
  prepared_thrust prepared(count);
  ours.poison();
  r = result{.name = "two outputs: " + name,
             .items = r.items,
             .floor = copy,
             .goal = microseconds(620, 810)};
  r.ours = time([&] {
    lw::stable_partition_copy(on, items, selects, lw::range(ours.begin(), ours.begin() + selected),
                              lw::range(ours.begin() + selected, ours.end()), our_count);
  });
  r.peers = {{"thrust", time([&] {
                thrust::stable_partition_copy(prepared.policy(), items.begin(), items.end(),
                                              theirs.begin(), theirs.begin() + selected, selects);
              })}};
  r.agrees = same_bytes(ours, theirs) && equal(our_count, their_count);
  bench.record(r);
}

struct random_below {
  std::uint64_t seed;
  size_t limit;

  __device__ unsigned operator()(size_t i) const { return random_bits(seed, i) % limit; }
};

struct position {
  __device__ int operator()(size_t i) const { return static_cast<int>(i); }
};

void buckets_case(session& bench, size_t count, size_t k) {
  const auto name = label("partition_by: ", count, " positions, ", k, " buckets");
  if (!bench.wants(name)) return;
  const device_array<unsigned> buckets(count, random_below{bench.seed, k});
  const device_array<unsigned> sorted_buckets(count);
  const device_array<int> positions(count, position{});
  const device_array<int> ours(count);
  const device_array<int> theirs(count);
  const device_array<int> our_offsets(k + 1);
  const device_array<int> their_offsets(k + 1);

  result r{.name = name, .items = static_cast<double>(count)};
  r.ours = time([&] { lw::partition_by(on, lw::iota(count), buckets, k, ours, our_offsets); });
  r.peers = {{"cub radix, then search", time_cub([&](void* scratch, size_t& bytes) {
                const auto code = cub::DeviceRadixSort::SortPairs(
                    scratch, bytes, buckets.data(), sorted_buckets.data(), positions.data(),
                    theirs.data(), static_cast<int>(count), 0, detail::bit_width(k - 1));
                const thrust::counting_iterator<unsigned> each(0);
                if (scratch != nullptr) {
                  thrust::lower_bound(thrust::cuda::par_nosync, sorted_buckets.begin(),
                                      sorted_buckets.end(), each, each + k + 1,
                                      their_offsets.begin());
                }
                return code;
              })}};
  r.floor = {"two reads, a write", 1.5 * copy_floor(buckets).seconds};
  if (k <= 256 && count >= size_t{1} << 22) {
    r.goal = std::ranges::max({times_faster(2, r.peers[0]), share_of(0.7, r.floor)}, {},
                              &timing::seconds);
  }
  r.agrees = equal(ours, theirs) && equal(our_offsets, their_offsets);
  bench.record(r);
}

void permute_cases(session& bench, size_t count, bool shuffled) {
  const auto name = label(count, " items, ", shuffled ? "shuffled" : "in order");
  const device_array<int> values(count, spread::uniform, bench.seed);
  const device_array<int> order(count);
  const device_array<unsigned> ranks(count,
                                     random_below{bench.seed, shuffled ? size_t{1} << 24 : 1});
  lw::partition_by(on, lw::iota(count), ranks, size_t{1} << 24, order, lw::discard);
  const device_array<int> ours(count);
  const device_array<int> theirs(count);
  const auto compare = [&](const char* call, const auto& our_work, const auto& their_work) {
    if (!bench.wants(call + name)) return;
    ours.poison();
    result r{.name = call + name, .items = static_cast<double>(count), .ours = time(our_work)};
    r.peers = {{"thrust", time(their_work)}};
    r.agrees = equal(ours, theirs);
    bench.record(r);
  };
  const auto policy = thrust::cuda::par_nosync;
  const thrust::counting_iterator<int> each(0);
  compare(
      "gather: ", [&] { lw::gather(on, values, order, ours, 0); },
      [&] { thrust::gather(policy, order.begin(), order.end(), values.begin(), theirs.begin()); });
  compare(
      "scatter: ", [&] { lw::scatter(on, values, order, ours); },
      [&] {
        thrust::scatter(policy, values.begin(), values.end(), order.begin(), theirs.begin());
      });
  compare(
      "invert_permutation: ", [&] { lw::invert_permutation(on, order, ours); },
      [&] { thrust::scatter(policy, each, each + count, order.begin(), theirs.begin()); });
}

LANEWISE_BENCHMARK(regroup) {
  split_cases<unsigned>(bench, size_t{1} << 28, 50, true);
  for (const size_t k : {2, 12, 256, 10'007, 3'000'017}) buckets_case(bench, size_t{1} << 26, k);
}

LANEWISE_BENCHMARK(regroup_sweep) {
  constexpr std::array percents{50U, 1U, 99U, 0U, 100U};
  split_cases<unsigned>(bench, 1000, 50);
  buckets_case(bench, 1000, 12);
  size_t turn = 0;
  for (const size_t count : sweep_sizes(bench.seed, 6, 1e3, 1e9)) {
    const auto next_percent = [&] { return percents.at(turn++ % percents.size()); };
    split_cases<std::uint8_t>(bench, count, next_percent());
    split_cases<unsigned>(bench, count, next_percent());
    split_cases<record<std::uint8_t, 3>>(bench, count, next_percent());
    split_cases<record<unsigned, 3>>(bench, count / 3, next_percent());
    split_cases<record<unsigned, 16>>(bench, count / 16, next_percent());
    buckets_case(bench, count, sweep_sizes(bench.seed + count, 2, 2, 1e6).at(turn % 2));
    for (const bool shuffled : {false, true}) permute_cases(bench, count, shuffled);
  }
}

}  // namespace
}  // namespace lanewise::bench
