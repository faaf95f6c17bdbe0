// The product of ragged segments, beside the usual Thrust form: a scan of the segments' numbers of
// pairs, then a binary search for each pair's segment.
#include <thrust/binary_search.h>
#include <thrust/iterator/discard_iterator.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include "gpu/outer_peers.cuh"
#include "lanewise/outer.hpp"

namespace lanewise::bench {
namespace {

template <class T>
__host__ __device__ int segment_of(const T* offsets, int count, T position) {
  return static_cast<int>(thrust::upper_bound(thrust::seq, offsets + 1, offsets + count, position) -
                          offsets) -
         1;
}

struct locate_pair {
  const int* a;
  const int* b;
  const unsigned* starts;
  int count;

  __host__ __device__ thrust::tuple<int, int> operator()(unsigned pair) const {
    const int s = segment_of(starts, count, pair);
    const auto [i, j] = row_and_column<>{static_cast<unsigned>(b[s + 1] - b[s])}(pair - starts[s]);
    return {a[s] + i, b[s] + j};
  }
};

struct pairs_in {
  locate_pair offsets;

  __host__ __device__ unsigned operator()(unsigned s) const {
    return (offsets.a[s + 1] - offsets.a[s]) * (offsets.b[s + 1] - offsets.b[s]);
  }
};

struct row_of_pair {
  locate_pair locate;

  __host__ __device__ int operator()(unsigned pair) const { return thrust::get<0>(locate(pair)); }
};

struct distance_and_column {
  pair_at<float, distance, locate_pair> term;

  __host__ __device__ std::uint64_t operator()(unsigned pair) const {
    const auto [i, j] = term.locate(pair);
    return with_position(distance{}(term.a[i], term.b[j]), j);
  }
};

struct nearest_in_segment {
  pair_at<float, distance, locate_pair> term;

  __device__ int operator()(size_t i) const {
    const int s = segment_of(term.locate.a, term.locate.count, static_cast<int>(i));
    return nearest_of(term.a[i], term.b, term.locate.b[s], term.locate.b[s + 1]);
  }
};

class segment_cases {
 public:
  segment_cases(session& bench, const random_segments& segments)
      : bench_(bench), segments_(segments), in_(bench, segments.items()) {}

  void stored() {
    const device_array<float> ours(segments_.total);
    const device_array<float> theirs(segments_.total);
    record(
        "outer", [&] { lw::outer(on, a(), b(), distance{}, ours); },
        [&] { return time_tabulate(theirs, term()); },
        [&](result&) { return equal(ours, theirs); });
  }

  // Rows without a column are missing from what the usual form gives, so a second peer checks ours.
  void nearest() {
    const device_array<int> ours(in_.a.size());
    const device_array<int> theirs(in_.a.size());
    const device_array<int> rows(1);
    const auto reduce_by_key = [&](void* scratch, size_t& bytes) {
      return cub::DeviceReduce::ReduceByKey(
          scratch, bytes, numbered(row_of_pair{locate_}), thrust::make_discard_iterator(),
          numbered(distance_and_column{term()}),
          thrust::make_transform_output_iterator(theirs.data(), position_in{}), rows.data(),
          cuda::minimum<>{}, static_cast<int>(segments_.total));
    };
    record(
        "outer_reduce",
        [&] {
          lw::outer_reduce(on, a(), b(), distance{}, lw::argmin{}, lw::over::b, ours, global);
        },
        [&] { return time_cub(reduce_by_key); },
        [&](result& r) {
          r.peers.push_back({"thread a row", time_tabulate(theirs, nearest_in_segment{term()})});
          return equal(ours, theirs);
        });
  }

  void selected() {
    const is_near near(0.1);
    const selected_pairs ours(segments_.total);
    const selected_pairs theirs(segments_.total);
    record(
        "outer_select",
        [&] { lw::outer_select(on, a(), b(), near, ours.i, ours.j, ours.count, global); },
        [&] { return theirs.time_copy_if(in_, segments_.total, near, locate_); },
        [&](result&) { return ours == theirs; });
  }

 private:
  static constexpr outer_options global{.global_positions = true};

  using side = decltype(lw::by_segment(std::declval<device_array<float>>(),
                                       lw::ragged(std::declval<device_array<int>>())));
  [[nodiscard]] side a() const { return lw::by_segment(in_.a, lw::ragged(a_offsets_)); }
  [[nodiscard]] side b() const { return lw::by_segment(in_.b, lw::ragged(b_offsets_)); }
  [[nodiscard]] pair_at<float, distance, locate_pair> term() const {
    return {in_.a.data(), in_.b.data(), {}, locate_};
  }

  void record(const char* call, const std::function<void()>& ours,
              const std::function<double()>& time_peer,
              const std::function<bool(result&)>& agrees) {
    result r{.name = label(call, ": segments of ", segments_.name),
             .items = static_cast<double>(segments_.total)};
    if (!bench_.wants(r.name)) return;
    r.ours = time(ours);
    const double scan = time_cub([&](void* scratch, size_t& bytes) {
      return cub::DeviceScan::ExclusiveSum(scratch, bytes, numbered(pairs_in{locate_}),
                                           starts_.data(), locate_.count);
    });
    r.peers = {{"thrust", scan + time_peer()}};
    if (segments_.total >= 1 << 24) r.goal = times_faster(2, r.peers[0]);
    r.agrees = agrees(r);
    if (r.peers.back().seconds < r.goal.seconds) r.goal = {};
    bench_.record(r);
  }

  session& bench_;
  const random_segments& segments_;
  random_sides<float> in_;
  device_array<int> a_offsets_{segments_.a};
  device_array<int> b_offsets_{segments_.b};
  device_array<unsigned> starts_{segments_.a.size()};
  locate_pair locate_{a_offsets_.data(), b_offsets_.data(), starts_.data(),
                      static_cast<int>(segments_.a.size() - 1)};
};

LANEWISE_BENCHMARK(outer_segments) {
  std::vector<random_segments> all;
  for (const size_t longest : {2, 10, 60, 2000})
    all.emplace_back(bench.seed, longest == 2 ? 20'000'000 : 100'000'000, longest, false);
  all.emplace_back(bench.seed, 100'000'000, 16'384, true);
  for (const size_t pairs : sweep_sizes(bench.seed, 4, 1e3, 1e7))
    all.emplace_back(bench.seed, pairs, 12, false);
  for (const random_segments& segments : all) {
    segment_cases cases(bench, segments);
    cases.stored();
    cases.nearest();
    cases.selected();
  }
}

}  // namespace
}  // namespace lanewise::bench
