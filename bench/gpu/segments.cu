// Stable sorts, ragged segments and long rows, beside CUB's two segmented sorts and its radix sort.
#include <algorithm>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include "harness/device.cuh"
#include "harness/real_data.hpp"
#include "lanewise/sort.hpp"

namespace lanewise::bench {
namespace {

constexpr size_t usual_keys = size_t{1} << 26;

enum class sort_call : std::uint8_t { sort, argsort, sort_by_key };
constexpr std::array call_names{"sort", "argsort", "sort_by_key"};

struct column_of {
  detail::ragged_layout<detail::dense_array<const int>> layout;

  __device__ int operator()(size_t i) const {
    return static_cast<int>(i - layout.offset(layout.segment_of(i)));
  }
};

// The peers move a value with each key, which is its position in its segment.
template <class Key>
class segment_race {
 public:
  segment_race(const std::vector<int>& offsets, spread shape, std::uint64_t seed)
      : count_(offsets.back()),
        segments_(static_cast<int>(offsets.size() - 1)),
        offsets_(offsets),
        keys_(count_, shape, seed),
        columns_(count_, column_of{{{offsets_.data(), offsets.size()}, keys_.size()}}) {}

  // `row_length` is 0 for ragged segments.
  result run(const std::string& name, sort_call call, size_t row_length) const {
    const auto time_ours = [&](const auto& segments) {
      return time([&] {
        if (call == sort_call::sort) lw::sort(on, keys_, segments, our_keys_);
        if (call == sort_call::argsort) lw::argsort(on, keys_, segments, our_keys_, our_values_);
        if (call == sort_call::sort_by_key)
          lw::sort_by_key(on, keys_, columns_, segments, our_keys_, our_values_);
      });
    };
    const bool pairs = call != sort_call::sort;
    result r{.name = name, .items = static_cast<double>(count_)};
    r.ours = row_length == 0 ? time_ours(lw::ragged(offsets_))
                             : time_ours(lw::rows(segments_, row_length));
    r.peers = {{"cub", time_segmented_sort(pairs)}};
    // The radix sort gives each segment a block. Millions of tiny ones take it seconds.
    if (segments_ < 1 << 20 || count_ / segments_ > 64) {
      r.peers.push_back({"cub radix", time_segmented_radix_sort(pairs)});
    }
    r.agrees = equal(our_keys_, their_keys_) && (!pairs || equal(our_values_, their_values_));
    r.floor = {"copy", (pairs ? 1.5 : 1) * copy_floor(keys_).seconds};
    return r;
  }

  // Of the same keys as one segment.
  [[nodiscard]] timing whole_radix_sort() const {
    return {"cub::DeviceRadixSort", time_cub([&](void* scratch, size_t& bytes) {
              return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys_.data(),
                                                    their_keys_.data(), count_);
            })};
  }

 private:
  [[nodiscard]] double time_segmented_sort(bool pairs) const {
    using sorts = cub::DeviceSegmentedSort;
    const int* starts = offsets_.data();
    return time_cub([&](void* scratch, size_t& bytes) {
      return pairs ? sorts::StableSortPairs(scratch, bytes, keys_.data(), their_keys_.data(),
                                            columns_.data(), their_values_.data(), count_,
                                            segments_, starts, starts + 1)
                   : sorts::SortKeys(scratch, bytes, keys_.data(), their_keys_.data(), count_,
                                     segments_, starts, starts + 1);
    });
  }

  [[nodiscard]] double time_segmented_radix_sort(bool pairs) const {
    using sorts = cub::DeviceSegmentedRadixSort;
    const int* starts = offsets_.data();
    return time_cub([&](void* scratch, size_t& bytes) {
      return pairs ? sorts::SortPairs(scratch, bytes, keys_.data(), their_keys_.data(),
                                      columns_.data(), their_values_.data(), count_, segments_,
                                      starts, starts + 1)
                   : sorts::SortKeys(scratch, bytes, keys_.data(), their_keys_.data(), count_,
                                     segments_, starts, starts + 1);
    });
  }

  int count_;
  int segments_;
  device_array<int> offsets_;
  device_array<Key> keys_;
  device_array<int> columns_;
  device_array<Key> our_keys_{keys_.size()};
  device_array<Key> their_keys_{keys_.size()};
  device_array<int> our_values_{keys_.size()};
  device_array<int> their_values_{keys_.size()};
};

length_list rows_of(size_t length) { return {label("rows of ", length), {length}}; }

// `goal(result)` gives the time to reach.
template <class Key, class Goal>
void measure(session& bench, const length_list& list, size_t keys, sort_call call, spread shape,
             const Goal& goal) {
  const auto name = label(call_names.at(static_cast<size_t>(call)), ": ", keys, " in ", list.name,
                          ", ", name_of(shape), " ", type_name<Key>());
  if (!bench.wants(name)) return;
  const segment_race<Key> race(list.offsets_up_to(keys), shape, bench.seed);
  result r = race.run(name, call, list.lengths.size() == 1 ? list.lengths[0] : 0);
  r.goal = goal(r);
  bench.record(r);
}

auto times_cub(double ratio) {
  return [=](const result& r) {
    return times_faster(ratio, std::ranges::min(r.peers, {}, &timing::seconds));
  };
}

LANEWISE_BENCHMARK(segments) {
  struct goal_rates {
    length_list list;
    double keys;
    double argsort;
  };
  const goal_rates table[] = {
      {rows_of(3), 440, 270},
      {rows_of(8), 450, 270},
      {rows_of(32), 440, 255},
      {rows_of(100), 380, 187},
      {rows_of(256), 326, 175},
      {rows_of(1'000), 190, 125},
      {rows_of(4'096), 106, 104},
      {rows_of(16'384), 76, 70},
      {rows_of(131'072), 50, 32},
      {{"ragged 0 to 64", random_lengths(bench.seed, 64, false)}, 180, 118},
      {{"ragged power law", random_lengths(bench.seed, 16'384, true)}, 84, 74}};
  for (const goal_rates& row : table) {
    const auto rate = [&](sort_call call, double share) {
      const bool keys = call == sort_call::sort;
      const double goal = keys ? row.keys : row.argsort;
      return [=](const result& r) {
        return card_rate(r.items, share * goal, share * std::min(goal, keys ? 350.0 : 230.0));
      };
    };
    for (const sort_call call : {sort_call::sort, sort_call::argsort}) {
      measure<unsigned>(bench, row.list, usual_keys, call, spread::uniform, rate(call, 1));
      for (const spread shape : {spread::normal, spread::few_distinct}) {
        measure<float>(bench, row.list, usual_keys, call, shape, rate(call, 0.8));
      }
      measure<std::uint64_t>(bench, row.list, usual_keys, call, spread::uniform, times_cub(2));
    }
    measure<unsigned>(bench, row.list, usual_keys, sort_call::sort_by_key, spread::uniform,
                      rate(sort_call::argsort, 0.8));
  }
  for (const length_list& list : real_lengths(bench)) {
    for (const sort_call call : {sort_call::sort, sort_call::argsort}) {
      measure<unsigned>(bench, list, usual_keys, call, spread::uniform, times_cub(2));
    }
  }
}

LANEWISE_BENCHMARK(huge_segments) {
  constexpr size_t length = usual_keys / 4 + 1;
  for (const bool ragged : {false, true}) {
    const auto name = label("sort: 4 ", ragged ? "ragged segments" : "rows", " of ", length);
    if (!bench.wants(name)) continue;
    const segment_race<unsigned> race(rows_of(length).offsets_up_to(usual_keys), spread::uniform,
                                      bench.seed);
    result r = race.run(name, sort_call::sort, ragged ? 0 : length);
    r.goal = share_of(ragged ? 0.6 : 0.9, race.whole_radix_sort());
    bench.record(r);
  }
}

LANEWISE_BENCHMARK(length_sweep) {
  size_t turn = 0;
  for (const size_t length : sweep_sizes(bench.seed, 24, 1, 1 << 24)) {
    const size_t keys =
        std::max(sweep_sizes(bench.seed + length, 3, 1e3, 1e8).at(turn % 3), length);
    const spread shape = all_spreads.at(turn++ % all_spreads.size());
    for (const sort_call call : {sort_call::sort, sort_call::argsort}) {
      measure<unsigned>(bench, rows_of(length), usual_keys / 4, call, spread::uniform,
                        times_cub(1));
      measure<float>(bench, rows_of(length), keys, call, shape, times_cub(1));
      measure<std::uint64_t>(
          bench, {label("ragged 0 to ", length), random_lengths(bench.seed, length, false)}, keys,
          call, shape, times_cub(1));
    }
  }
}

}  // namespace
}  // namespace lanewise::bench
