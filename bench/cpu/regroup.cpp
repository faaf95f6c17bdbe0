// Selecting, splitting and permuting on the CPU, against plain loops, NumPy and Polars.
#include <algorithm>
#include <numeric>
#include <random>

#include "cpu/scaling.hpp"
#include "harness/inputs.hpp"
#include "harness/python_peer.hpp"
#include "lanewise/partition.hpp"
#include "lanewise/permute.hpp"

namespace lanewise::bench {
namespace {

constexpr size_t many_items = size_t{1} << 22;

// Both fill a vector of `size` items.
template <class Item, class Ours, class Theirs>
void compare(session& bench, const std::string& name, size_t size, const Ours& our_work,
             const char* peer, const Theirs& their_work) {
  if (!bench.wants(name)) return;
  std::vector<Item> ours(size);
  std::vector<Item> theirs(size);
  result measured{.name = name, .items = static_cast<double>(size)};
  measured.ours = time([&] { our_work(ours); });
  measured.peers = {{peer, time([&] { their_work(theirs); })}};
  measured.agrees = ours == theirs;
  bench.record(measured);
}

void python_case(session& bench) {
  const auto name = label("partition ", many_items, " float32 by a mask, beside Polars");
  if (!bench.wants(name) || !has_python(bench)) return;
  auto items = host_items<float>(many_items, spread::uniform, bench.seed);
  const auto is_low = [](float item) { return item < 0.5F; };
  std::vector<std::uint8_t> mask(many_items);
  std::ranges::transform(items, mask.begin(), is_low);
  std::vector<float> ours(many_items);
  const double seconds =
      time([&] { lw::stable_partition(one_thread, items, lw::mask(mask), ours, lw::discard); });
  std::ranges::stable_partition(items, is_low);
  const auto setup = label("a = rng.random(", many_items,
                           ", np.float32); m = a < 0.5; s, f = pl.Series(a), pl.Series(m)");
  bench.record(
      {.name = name,
       .items = many_items,
       .ours = seconds,
       .peers = {{"Polars, two filters", time_python(bench, setup, "(s.filter(f), s.filter(~f))")},
                 {"NumPy masks", time_python(bench, setup, "np.concatenate((a[m], a[~m]))")}},
       .agrees = ours == items});
}

void split_cases(session& bench, size_t count, int percent) {
  const auto items = host_items<float>(count, spread::uniform, bench.seed);
  const auto is_low = [limit = static_cast<float>(percent) / 100](float item) {
    return item < limit;
  };
  const auto selected = static_cast<size_t>(std::ranges::count_if(items, is_low));
  const auto name = label(count, " float32, ", percent, "%");
  compare<float>(
      bench, "select " + name, count,
      [&](auto& out) { lw::select(one_thread, items, is_low, out, lw::discard); }, "std::copy_if",
      [&](auto& out) { std::ranges::copy_if(items, out.begin(), is_low); });
  compare<float>(
      bench, "stable_partition_copy " + name, count,
      [&](auto& out) {
        const auto middle = out.begin() + selected;
        lw::stable_partition_copy(one_thread, items, is_low, lw::range(out.begin(), middle),
                                  lw::range(middle, out.end()), lw::discard);
      },
      "std::partition_copy",
      [&](auto& out) {
        std::ranges::partition_copy(items, out.begin(), out.begin() + selected, is_low);
      });
}

std::vector<std::uint32_t> random_buckets(const session& bench, size_t count, size_t k) {
  auto buckets = host_items<std::uint32_t>(count, spread::uniform, bench.seed);
  for (auto& bucket : buckets) bucket %= k;
  return buckets;
}

// Taken in turn, groups of a power of two all write to the same sets of the cache.
void buckets_case(session& bench, size_t count, size_t k, bool in_turn = false) {
  auto buckets = random_buckets(bench, count, k);
  for (size_t i = 0; in_turn && i < count; ++i) buckets[i] = i % k;
  std::vector<int> offsets(k + 1);
  compare<int>(
      bench,
      label("partition_by ", count, " positions, ", k, in_turn ? " buckets in turn" : " buckets"),
      count,
      [&](auto& out) { lw::partition_by(one_thread, lw::iota(count), buckets, k, out, offsets); },
      "counting sort",
      [&](auto& out) {
        std::vector<int> next(k + 1);
        for (const auto bucket : buckets) ++next[bucket + 1];
        std::partial_sum(next.begin(), next.end(), next.begin());
        offsets = next;
        for (size_t i = 0; i < count; ++i) out[next[buckets[i]]++] = static_cast<int>(i);
      });
}

void permute_cases(session& bench, size_t count) {
  const auto values = host_items<float>(count, spread::uniform, bench.seed);
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, std::mt19937_64(bench.seed));
  const auto each = [&](const auto& move) {
    return [&, move](auto& out) {
      for (size_t i = 0; i < count; ++i) move(out, i);
    };
  };
  compare<float>(
      bench, label("gather ", count, " float32"), count,
      [&](auto& out) { lw::gather(one_thread, values, order, out, 0); }, "plain loop",
      each([&](auto& out, size_t i) { out[i] = values[order[i]]; }));
  compare<float>(
      bench, label("scatter ", count, " float32"), count,
      [&](auto& out) { lw::scatter(one_thread, values, order, out); }, "plain loop",
      each([&](auto& out, size_t i) { out[order[i]] = values[i]; }));
  compare<int>(
      bench, label("invert_permutation ", count, " int32"), count,
      [&](auto& out) { lw::invert_permutation(one_thread, order, out); }, "plain loop",
      each([&](auto& out, size_t i) { out[order[i]] = static_cast<int>(i); }));
}

void threads_case(session& bench, size_t count, size_t k) {
  const auto name = label("partition_by ", count, " positions, ", k, " buckets, all threads");
  if (!bench.wants(name)) return;
  const auto buckets = random_buckets(bench, count, k);
  std::vector<int> out(count);
  record_scaling(bench, name, count, out, [&](cpu on) {
    lw::partition_by(on, lw::iota(count), buckets, k, out, lw::discard);
  });
}

}  // namespace

LANEWISE_BENCHMARK(regroup) {
  python_case(bench);
  for (const int percent : {1, 50, 99}) split_cases(bench, many_items, percent);
  split_cases(bench, 1'009, 50);
  buckets_case(bench, 1'009, 12);
  buckets_case(bench, size_t{1} << 23, 256, true);
  for (const size_t k : sweep_sizes(bench.seed, 7, 2, 1e7)) buckets_case(bench, 10'000'019, k);
  for (const size_t count : sweep_sizes(bench.seed, 4, 1e3, 1e8)) permute_cases(bench, count);
  threads_case(bench, 16'000'057, 256);
  threads_case(bench, 16'000'057, 1'000'003);
}

}  // namespace lanewise::bench
