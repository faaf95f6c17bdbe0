// lower_bound in one table, beside thrust::lower_bound.
#include <thrust/binary_search.h>

#include "gpu/sorted_keys.cuh"
#include "harness/real_data.hpp"
#include "lanewise/search.hpp"

namespace lanewise::bench {
namespace {

enum class calling : std::uint8_t { prebuilt, one_shot };

// Reading the queries and writing the results, with no search at all.
template <class T>
timing streaming_floor(const device_array<T>& queries) {
  return {"streaming", copy_floor(queries).seconds * (sizeof(T) + 4.0) / (2 * sizeof(T))};
}

template <class T>
result measure(const std::string& name, calling way, const device_array<T>& keys,
               const device_array<T>& queries) {
  const device_array<unsigned> ours(queries.size());
  const device_array<unsigned> theirs(queries.size());
  result r{.name = name, .items = static_cast<double>(queries.size())};
  if (way == calling::prebuilt) {
    const lw::sorted_index index(on, keys);
    r.ours = time([&] { lw::lower_bound(on, index, queries, ours); });
  } else {
    r.ours = time([&] { lw::lower_bound(on, keys, queries, ours); });
  }
  r.peers = {{"thrust", time([&] {
                thrust::lower_bound(thrust::cuda::par_nosync, keys.begin(), keys.end(),
                                    queries.begin(), queries.end(), theirs.begin());
              })}};
  r.floor = streaming_floor(queries);
  r.agrees = equal(ours, theirs);
  return r;
}

// `ratio` times Thrust, unless that is nearly the floor or beyond it.
timing beyond_thrust(double ratio, const result& r) {
  const timing by_peer = times_faster(ratio, r.peers[0]);
  const timing by_floor = share_of(0.8, r.floor);
  return by_peer.seconds > by_floor.seconds ? by_peer : by_floor;
}

LANEWISE_BENCHMARK(search) {
  struct row {
    int bits;
    spread queries;
    double on_h200;
    double on_h100;
  };
  for (const row goal : {row{10, spread::uniform, 420, 320}, row{15, spread::uniform, 330, 290},
                         row{20, spread::uniform, 100, 85}, row{24, spread::uniform, 40, 30},
                         row{26, spread::uniform, 33, 26}, row{20, spread::sorted, 400, 320}}) {
    // Thrust is unduly slow on a power of two, so sizes on either side stand beside it.
    for (const double scale : {0.93, 1.0, 1.07}) {
      const auto size = static_cast<size_t>(scale * static_cast<double>(1 << goal.bits));
      const auto name =
          label("search: ", size, " uniform float32, ", name_of(goal.queries), " queries");
      if (!bench.wants(name)) continue;
      result r = measure<float>(name, calling::prebuilt,
                                sorted_keys<float>(size, spread::uniform, bench.seed),
                                {usual_queries, goal.queries, bench.seed + 1});
      r.goal = card_rate(r.items, goal.on_h200, goal.on_h100);
      bench.record(r);
    }
  }
}

LANEWISE_BENCHMARK(search_grids) {
  for (const grid& real : real_grids(bench)) {
    const device_array<double> keys(real.energies);
    for (const bool like_grid : {false, true}) {
      const draw_energy energy{keys.data(), keys.size(), like_grid, bench.seed};
      const auto name = label("search: ", real.name, " (", keys.size(), "), ", energy.name());
      if (!bench.wants(name)) continue;
      result r = measure<double>(name, calling::prebuilt, keys, {usual_queries, energy});
      r.goal = real.name != "U-238-capture" ? beyond_thrust(2.5, r)
               : like_grid                  ? card_rate(r.items, 100, 85)
                                            : card_rate(r.items, 240, 210);
      bench.record(r);
    }
  }
}

// Queries are drawn like the keys.
template <class T>
void sweep_spreads(session& bench) {
  for (const spread shape : all_spreads) {
    if (shape == spread::reversed) continue;  // a table's keys are sorted either way
    for (const size_t size : sweep_sizes(bench.seed + static_cast<int>(shape), 4, 1e3, 1e8)) {
      const auto name = label("search: ", size, " ", name_of(shape), " ", type_name<T>());
      if (!bench.wants(name)) continue;
      result r = measure<T>(name, calling::prebuilt, sorted_keys<T>(size, shape, bench.seed),
                            {usual_queries / 2 + size % 1000, shape, bench.seed + 2});
      r.goal = beyond_thrust(2.5, r);
      bench.record(r);
    }
  }
}

LANEWISE_BENCHMARK(search_spreads) {
  sweep_spreads<float>(bench);
  sweep_spreads<double>(bench);
  sweep_spreads<std::int32_t>(bench);
  sweep_spreads<std::int64_t>(bench);
}

template <class T>
void one_shot(session& bench, size_t size, size_t queries, spread shape) {
  const auto name = label("one-shot: ", size, " ", name_of(shape), " ", type_name<T>(), ", ",
                          queries, " queries");
  if (!bench.wants(name)) return;
  result r = measure<T>(name, calling::one_shot, sorted_keys<T>(size, shape, bench.seed),
                        {queries, shape, bench.seed + 2});
  if (queries >= 4 * size && queries >= size_t{1} << 22) r.goal = beyond_thrust(2, r);
  bench.record(r);
}

LANEWISE_BENCHMARK(search_one_shot) {
  one_shot<float>(bench, 1000, 1000, spread::uniform);
  // The fewest queries at which the goal of twice Thrust applies.
  for (const size_t size : {1'100, 9'000, 35'000, 150'000, 1'000'000, 17'000'000}) {
    one_shot<float>(bench, size, std::max(4 * size, size_t{1} << 22), spread::uniform);
  }
  // Too few queries for an index, in tables that just outgrow L1.
  for (const size_t size : {70'000, 200'000})
    one_shot<float>(bench, size, 1'000'000, spread::uniform);
  size_t turn = 0;
  for (const size_t size : sweep_sizes(bench.seed, 7, 1e2, 1e9)) {
    for (const size_t queries : sweep_sizes(bench.seed + size, 6, 1e3, 1e9)) {
      const spread shape = all_spreads.at(++turn % all_spreads.size());
      if (turn % 4 == 0) {
        one_shot<double>(bench, size, queries, shape);
      } else if (turn % 4 == 1) {
        one_shot<std::int32_t>(bench, size, queries, shape);
      } else {
        one_shot<float>(bench, size, queries, shape);
      }
    }
  }
}

}  // namespace
}  // namespace lanewise::bench
