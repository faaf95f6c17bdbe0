// Search on one thread beside std::lower_bound, and on all threads beside one.
#include "lanewise/search.hpp"

#include <algorithm>
#include <span>

#include "cpu/scaling.hpp"
#include "harness/inputs.hpp"
#include "harness/real_data.hpp"

namespace lanewise::bench {
namespace {

constexpr size_t usual_queries = 500'009;

template <class T>
std::vector<T> sorted_items(size_t count, spread shape, std::uint64_t seed) {
  auto keys = host_items<T>(count, shape, seed);
  std::ranges::sort(keys);
  return keys;
}

// Times `ours(out)` beside a loop that sets each `out[i]` to `plain(i)`.
template <class Result, class Ours, class Plain>
result measure(const std::string& name, size_t count, double goal, const Ours& ours,
               const Plain& plain) {
  std::vector<Result> got(count);
  std::vector<Result> wanted(count);
  result r{.name = name, .items = static_cast<double>(count), .ours = time([&] { ours(got); })};
  r.peers = {{"std", time([&] {
                for (size_t i = 0; i < count; ++i) wanted[i] = static_cast<Result>(plain(i));
              })}};
  r.goal = times_faster(goal, r.peers[0]);
  r.agrees = std::ranges::equal(got, wanted, [](Result a, Result b) {
    return a == b || std::fabs(a - b) < 1e-12 * std::fabs(b);
  });
  return r;
}

template <class T, class Table>
result measure_bounds(const std::string& name, double goal, const Table& table,
                      const std::vector<T>& keys, const std::vector<T>& queries) {
  return measure<int>(
      name, queries.size(), goal,
      [&](auto& out) { lw::lower_bound(one_thread, table, queries, out); },
      [&](size_t i) { return std::ranges::lower_bound(keys, queries[i]) - keys.begin(); });
}

template <class T>
void indexed(session& bench, size_t size, spread shape, double goal) {
  const auto name = label("search: ", size, " ", name_of(shape), " ", type_name<T>());
  if (!bench.wants(name)) return;
  const auto keys = sorted_items<T>(size, shape, bench.seed);
  bench.record(measure_bounds(name, goal, lw::sorted_index(cpu{}, keys), keys,
                              host_items<T>(usual_queries, shape, bench.seed + 2)));
}

LANEWISE_BENCHMARK(search) {
  for (const size_t size : {1'100, 35'000, 1'100'000, 17'000'000})
    indexed<float>(bench, size, spread::uniform, 10);
  for (const spread shape : all_spreads) {
    const auto sizes = sweep_sizes(bench.seed + static_cast<int>(shape), 2, 1e3, 3e6);
    indexed<double>(bench, sizes.at(static_cast<int>(shape) % 2), shape, 1);
    indexed<std::int32_t>(bench, sizes.at(1 - static_cast<int>(shape) % 2), shape, 1);
  }
}

LANEWISE_BENCHMARK(search_one_shot) {
  for (const size_t size : sweep_sizes(bench.seed, 4, 1e2, 1e7)) {
    const auto keys = sorted_items<float>(size, spread::normal, bench.seed);
    for (const size_t count : sweep_sizes(bench.seed + size, 3, 5e2, 3e6)) {
      const auto name = label("one-shot: ", size, " normal float32, ", count, " queries");
      if (!bench.wants(name)) continue;
      bench.record(measure_bounds(name, 1, keys, keys,
                                  host_items<float>(count, spread::normal, bench.seed + 2)));
    }
  }
}

LANEWISE_BENCHMARK(search_fused) {
  if (const char* name = "asof: forward, tolerance, lookup, 35000 int32"; bench.wants(name)) {
    constexpr unsigned tolerance = 250'000;
    const auto keys = sorted_items<int>(35'000, spread::uniform, bench.seed);
    const auto queries = host_items<int>(usual_queries, spread::uniform, bench.seed + 2);
    bench.record(measure<int>(
        name, queries.size(), 1,
        [&](auto& out) {
          lw::asof(one_thread, keys, queries, lw::lookup(keys, out, 0),
                   {.direction = lw::direction::forward, .tolerance = tolerance});
        },
        [&](size_t i) {
          const auto at = std::ranges::lower_bound(keys, queries[i]);
          return at != keys.end() && static_cast<unsigned>(*at) - queries[i] <= tolerance ? *at : 0;
        }));
  }
  for (const grid& real : real_grids(bench)) {
    const auto& x = real.energies;
    const auto& y = real.values;
    if (real.name != "U-238-capture") continue;
    for (const bool like_grid : {false, true}) {
      const draw_energy energy{x.data(), x.size(), like_grid, bench.seed};
      std::vector<double> queries(usual_queries);
      for (size_t i = 0; i < queries.size(); ++i) queries[i] = energy(i);
      const lw::sorted_index index(cpu{}, x);
      const auto above = [&](size_t i) {
        return std::clamp<size_t>(std::ranges::upper_bound(x, queries[i]) - x.begin(), 1,
                                  x.size() - 1);
      };
      if (const auto name = label("interpolate: ", real.name, ", ", energy.name());
          bench.wants(name)) {
        bench.record(measure<double>(
            name, queries.size(), 5,
            [&](auto& out) { lw::interpolate(one_thread, index, y, queries, out); },
            [&](size_t i) {
              const size_t k = above(i);
              return y[k - 1] + (queries[i] - x[k - 1]) / (x[k] - x[k - 1]) * (y[k] - y[k - 1]);
            }));
      }
      if (const auto name = label("asof: nearest, ", real.name, ", ", energy.name());
          bench.wants(name)) {
        bench.record(measure<int>(
            name, queries.size(), 1,
            [&](auto& out) {
              lw::asof(one_thread, index, queries, out, {.direction = lw::direction::nearest});
            },
            [&](size_t i) {
              const size_t k = above(i);
              return x[k] - queries[i] < queries[i] - x[k - 1] ? k : k - 1;
            }));
      }
    }
  }
}

LANEWISE_BENCHMARK(search_many_tables) {
  for (const size_t length : {11, 300, 11'303, 1'300'000}) {
    const size_t tables = 4'000'000 / length;
    const auto name = label("tables: ", tables, " of ", length, " keys, indexed, by id");
    if (!bench.wants(name)) continue;
    auto keys = host_items<float>(tables * length, spread::uniform, bench.seed);
    const auto table = [&](size_t id) { return std::span(keys).subspan(id * length, length); };
    for (size_t id = 0; id < tables; ++id) std::ranges::sort(table(id));
    const auto queries = host_items<float>(usual_queries, spread::uniform, bench.seed + 1);
    auto ids = host_items<unsigned>(usual_queries, spread::uniform, bench.seed + 2);
    for (unsigned& id : ids) id %= tables;
    const lw::sorted_index index(cpu{}, lw::tables(keys, lw::rows(tables, length)));
    bench.record(measure<int>(
        name, queries.size(), 1,
        [&](auto& out) { lw::lower_bound(one_thread, index, lw::by_id(queries, ids), out); },
        [&](size_t i) {
          return std::ranges::lower_bound(table(ids[i]), queries[i]) - table(ids[i]).begin();
        }));
  }
}

LANEWISE_BENCHMARK(search_threads) {
  for (const size_t size : {35'000, 1'100'000}) {
    const auto name = label("search: ", size, " uniform float32, all threads");
    if (!bench.wants(name)) continue;
    const lw::sorted_index index(all_threads,
                                 sorted_items<float>(size, spread::uniform, bench.seed));
    const auto queries = host_items<float>(30'000'001, spread::uniform, bench.seed + 1);
    std::vector<int> out(queries.size());
    record_scaling(bench, name, out.size(), out,
                   [&](cpu on) { lw::lower_bound(on, index, queries, out); });
  }
}

}  // namespace
}  // namespace lanewise::bench
