// Sorting the keys of rows on the CPU, against std::sort, vqsort and NumPy on each row.
#include "lanewise/sort.hpp"

#include <algorithm>
#include <functional>

#include "../../src/sort/vqsort.hpp"
#include "cpu/scaling.hpp"
#include "harness/inputs.hpp"
#include "harness/python_peer.hpp"

namespace lanewise::bench {
namespace {

// Large enough to leave the second-level cache, and small enough to wait for std::sort.
constexpr size_t many_keys = 400'009;

// vqsort is made for long arrays.
constexpr size_t shortest_vqsort_row = 100;

// All sort in place, on a fresh copy of the keys.
template <class Key>
void sort_case(session& bench, size_t total, size_t length, spread shape = spread::uniform) {
  const size_t rows = std::max<size_t>(total / length, 1);
  const auto name =
      label("sort ", rows, " x ", length, " ", type_name<Key>(), ", ", name_of(shape));
  if (!bench.wants(name)) return;
  const auto keys = host_items<Key>(rows * length, shape, bench.seed);
  std::vector<Key> ours;
  std::vector<Key> theirs;

  result measured{.name = name, .items = static_cast<double>(keys.size()), .agrees = true};
  measured.ours =
      time([&] { lw::sort(one_thread, ours, lw::rows(rows, length), ours); }, [&] { ours = keys; });
  const auto add_peer = [&](const char* peer, const auto& sort_row) {
    const auto each_row = [&] {
      for (size_t row = 0; row < rows; ++row) sort_row(theirs.data() + row * length);
    };
    measured.peers.push_back({peer, time(each_row, [&] { theirs = keys; })});
    measured.agrees = measured.agrees && ours == theirs;
  };
  add_peer("std::sort", [&](Key* row) { std::sort(row, row + length); });
  if constexpr (sizeof(Key) > 1) {
    if (length >= shortest_vqsort_row) {
      add_peer("vqsort", [&](Key* row) { detail::vqsort(row, length); });
    }
  }
  bench.record(measured);
}

// NumPy sorts a copy, and so do we.
void numpy_case(session& bench, size_t length) {
  const size_t rows = (size_t{1} << 22) / length;
  const auto name = label("sort ", rows, " x ", length, " float32, beside NumPy");
  if (!bench.wants(name) || !has_python(bench)) return;
  auto keys = host_items<float>(rows * length, spread::uniform, bench.seed);
  std::vector<float> ours(keys.size());
  const timing peer{"numpy.sort", time_python(bench, numpy_rows(rows, length), "np.sort(a)")};
  const double seconds = time([&] { lw::sort(one_thread, keys, lw::rows(rows, length), ours); });
  for (size_t i = 0; i < keys.size(); i += length) std::sort(&keys[i], &keys[i] + length);
  result measured{.name = name, .items = static_cast<double>(keys.size()), .ours = seconds};
  measured.peers = {peer};
  measured.goal = times_faster(length == 3 ? 4 : (length <= 32 ? 2 : 1), peer);
  measured.agrees = ours == keys;
  bench.record(measured);
}

void add_and_sort_case(session& bench, size_t length) {
  const size_t rows = many_keys / length;
  const auto name = label("add and sort ", rows, " x ", length, " float32");
  if (!bench.wants(name)) return;
  const auto a = host_items<float>(rows * length, spread::normal, bench.seed);
  const auto b = host_items<float>(rows * length, spread::normal, bench.seed + 1);
  std::vector<float> ours(a.size());
  std::vector<float> theirs(a.size());

  const double our_time = time(
      [&] { lw::sort(one_thread, lw::map(std::plus<>{}, a, b), lw::rows(rows, length), ours); });
  const double their_time = time([&] {
    for (size_t first = 0; first < a.size(); first += length) {
      for (size_t i = first; i < first + length; ++i) theirs[i] = a[i] + b[i];
      std::sort(theirs.data() + first, theirs.data() + first + length);
    }
  });
  bench.record({.name = name,
                .items = static_cast<double>(a.size()),
                .ours = our_time,
                .peers = {{"std::sort", their_time}},
                .agrees = ours == theirs});
}

void threads_case(session& bench, size_t rows, size_t length) {
  const auto name = label("sort ", rows, " x ", length, " float32, all threads");
  if (!bench.wants(name)) return;
  const auto keys = host_items<float>(rows * length, spread::uniform, bench.seed);
  std::vector<float> out(keys.size());
  const auto work = [&](cpu on) { lw::sort(on, keys, lw::rows(rows, length), out); };
  record_scaling(bench, name, keys.size(), out, work, copy_floor(all_threads, keys, out));
}

}  // namespace

LANEWISE_BENCHMARK(sort) {
  for (const size_t length : {3, 8, 32, 100, 1'000}) {
    sort_case<float>(bench, many_keys, length);
    sort_case<float>(bench, 1'000, length);
  }
  for (const size_t length : {3, 8, 32, 100, 1'000, 16'381, 1 << 20}) numpy_case(bench, length);
  for (const size_t length : {3, 8, 32}) add_and_sort_case(bench, length);
  sort_case<float>(bench, 1, 1'048'583);

  for (const size_t length : sweep_sizes(bench.seed, 6, 2, 20'000)) {
    sort_case<std::uint8_t>(bench, many_keys, length);
    sort_case<std::int16_t>(bench, many_keys, length);
    sort_case<std::uint32_t>(bench, many_keys, length);
    sort_case<double>(bench, many_keys, length, spread::normal);
    sort_case<std::int64_t>(bench, 1'000, length);
  }
  for (const spread shape : all_spreads) {
    for (const size_t length : {5, 301, 5'003})
      sort_case<std::int32_t>(bench, many_keys, length, shape);
  }

  threads_case(bench, 500'009, 32);
  threads_case(bench, 16'001, 1'000);
  threads_case(bench, 1, 16'000'057);
}

}  // namespace lanewise::bench
