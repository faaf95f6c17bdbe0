// As-of, interpolation and many tables. The peer is one Thrust kernel, in which each thread runs
// Thrust's binary search and does the rest by hand.
#include <thrust/binary_search.h>
#include <thrust/tabulate.h>

#include "gpu/sorted_keys.cuh"
#include "harness/real_data.hpp"
#include "lanewise/search.hpp"

namespace lanewise::bench {
namespace {

// Times `ours(out)` beside the kernel that sets each `out[i]` to `by_hand(i)`.
template <class T, class Ours, class ByHand>
result measure(const std::string& name, size_t count, const Ours& ours, ByHand by_hand,
               double tolerance = 0) {
  const device_array<T> got(count);
  const device_array<T> wanted(count);
  result r{.name = name, .items = static_cast<double>(count), .ours = time([&] { ours(got); })};
  r.peers = {{"thrust", time([&] {
                thrust::tabulate(thrust::cuda::par_nosync, wanted.begin(), wanted.end(), by_hand);
              })}};
  r.goal = times_faster(3, r.peers[0]);
  r.agrees = equal(got, wanted, tolerance);
  return r;
}

template <class T>
struct by_hand {
  const T* keys;
  int size;
  const T* queries;

  __device__ int lower(T query) const {
    return thrust::lower_bound(thrust::seq, keys, keys + size, query) - keys;
  }

  __device__ int upper(T query) const {
    return thrust::upper_bound(thrust::seq, keys, keys + size, query) - keys;
  }
};

struct next_key_within : by_hand<int> {
  unsigned tolerance;
  const int* values;

  __device__ int operator()(size_t i) const {
    const int query = queries[i];
    const int at = lower(query);
    return at < size && static_cast<unsigned>(keys[at]) - query <= tolerance ? values[at] : 0;
  }
};

struct nearest_position : by_hand<float> {
  __device__ int operator()(size_t i) const {
    const double query = queries[i];
    const int at = upper(queries[i]);
    return at == 0 || (at < size && keys[at] - query < query - keys[at - 1]) ? at : at - 1;
  }
};

template <class T>
struct linear_value : by_hand<T> {
  const T* values;

  __device__ T operator()(size_t i) const {
    const T query = this->queries[i];
    const int at = this->upper(query);
    if (at == 0 || at == this->size) return values[max(at - 1, 0)];
    const T* knot = this->keys + at - 1;
    return values[at - 1] + (query - knot[0]) / (knot[1] - knot[0]) * (values[at] - values[at - 1]);
  }
};

template <class T>
result measure_interpolation(const std::string& name, const device_array<T>& keys,
                             const device_array<T>& values, const device_array<T>& queries) {
  const lw::sorted_index index(on, keys);
  return measure<T>(
      name, queries.size(), [&](auto& out) { lw::interpolate(on, index, values, queries, out); },
      linear_value<T>{{keys.data(), static_cast<int>(keys.size()), queries.data()}, values.data()},
      1e-5);
}

// The next key within a tolerance, from a plain table; or, from an index, a value that goes with
// it.
void next_key(session& bench, int size, bool own_keys) {
  const auto name = label("asof: forward, tolerance, ",
                          own_keys ? "the key, one-shot, " : "its value, ", size, " int32");
  if (!bench.wants(name)) return;
  const sorted_keys<int> keys(size, spread::uniform, bench.seed);
  const device_array<int> others(size, spread::uniform, bench.seed + 2);
  const device_array<int>& values = own_keys ? keys : others;
  const device_array<int> queries(usual_queries, spread::uniform, bench.seed + 1);
  const lw::sorted_index index(on, keys);
  const unsigned tolerance = 0xffffffffU / size * 2;  // six queries in seven match
  const auto search = [&](const auto& table, auto& out) {
    lw::asof(on, table, queries, lw::lookup(values, out, 0),
             {.direction = lw::direction::forward, .tolerance = tolerance});
  };
  bench.record(measure<int>(
      name, usual_queries, [&](auto& out) { own_keys ? search(keys, out) : search(index, out); },
      next_key_within{{keys.data(), size, queries.data()}, tolerance, values.data()}));
}

LANEWISE_BENCHMARK(search_fused) {
  for (const int size : {1'100, 13'000, 30'500, 35'000, 56'000, 1'100'000, 17'000'000}) {
    next_key(bench, size, true);
    next_key(bench, size, false);
    const sorted_keys<float> keys(size, spread::uniform, bench.seed);
    const device_array<float> queries(usual_queries, spread::uniform, bench.seed + 1);
    if (const auto name = label("asof: nearest, ", size, " float32"); bench.wants(name)) {
      const lw::sorted_index index(on, keys);
      bench.record(measure<int>(
          name, usual_queries,
          [&](auto& out) {
            lw::asof(on, index, queries, out, {.direction = lw::direction::nearest});
          },
          nearest_position{{keys.data(), size, queries.data()}}));
    }
    if (const auto name = label("interpolate: ", size, " float32"); bench.wants(name)) {
      bench.record(measure_interpolation<float>(
          name, keys, sorted_keys<float>(size, spread::lognormal, bench.seed + 2), queries));
    }
  }
  for (const grid& real : real_grids(bench)) {
    const auto name = label("interpolate: ", real.name, ", log-uniform queries");
    if (real.name != "U-238-capture" || !bench.wants(name)) continue;
    const device_array<double> keys(real.energies);
    bench.record(measure_interpolation<double>(
        name, keys, device_array<double>(real.values),
        {usual_queries, draw_energy{keys.data(), keys.size(), false, bench.seed}}));
  }
}

// Query i searches table `ids[i]`, or without ids the table of its row.
struct search_own_table : by_hand<float> {
  const int* ids;

  __device__ int operator()(unsigned i) const {
    const size_t table = ids != nullptr ? ids[i] : i / size;
    return by_hand<float>{keys + table * size, size}.lower(queries[i]);
  }
};

struct draw_id {
  size_t tables;
  std::uint64_t seed;

  __device__ int operator()(size_t i) const {
    return static_cast<int>(random_bits(seed, i) % tables);
  }
};

LANEWISE_BENCHMARK(search_many_tables) {
  for (const int length : {11, 128, 1'100}) {
    const auto name = label("tables: one a row, ", length, " keys and queries each");
    if (!bench.wants(name)) continue;
    const auto rows = lw::rows(usual_queries / length, length);
    const sorted_keys<float> keys(length, spread::uniform, bench.seed, rows.count());
    const device_array<float> queries(keys.size(), spread::uniform, bench.seed + 1);
    result r = measure<int>(
        name, queries.size(),
        [&](auto& out) {
          lw::lower_bound(on, lw::tables(keys, rows), lw::by_segment(queries, rows), out);
        },
        search_own_table{{keys.data(), length, queries.data()}, nullptr});
    // Twice the 92 that torch.searchsorted does on rows of 128.
    r.goal = length == 128 ? card_rate(r.items, 184, 184) : timing{};
    bench.record(r);
  }
  for (const auto& [tables, length] :
       {std::pair{1'000'000, 11}, {30'000, 300}, {355, 11'303}, {3, 5'000'000}}) {
    const auto name = label("tables: ", tables, " of ", length, " keys, indexed, by id");
    if (!bench.wants(name)) continue;
    const sorted_keys<float> keys(length, spread::uniform, bench.seed, tables);
    const device_array<float> queries(usual_queries, spread::uniform, bench.seed + 1);
    const device_array<int> ids(usual_queries,
                                draw_id{static_cast<size_t>(tables), bench.seed + 2});
    const lw::sorted_index index(on, lw::tables(keys, lw::rows(tables, length)));
    result r = measure<int>(
        name, queries.size(),
        [&](auto& out) { lw::lower_bound(on, index, lw::by_id(queries, ids), out); },
        search_own_table{{keys.data(), length, queries.data()}, ids.data()});
    r.goal = {};
    bench.record(r);
  }
}

}  // namespace
}  // namespace lanewise::bench
