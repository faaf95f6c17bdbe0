// Stable sorts and ragged segments on the CPU, against std:: sorts of each segment, and NumPy.
#include <algorithm>
#include <numeric>

#include "../../src/sort/vqsort.hpp"
#include "cpu/scaling.hpp"
#include "harness/inputs.hpp"
#include "harness/python_peer.hpp"
#include "harness/real_data.hpp"
#include "lanewise/sort.hpp"

namespace lanewise::bench {
namespace {

// Large enough to leave the second-level cache, and small enough to wait for std::stable_sort.
constexpr size_t many_keys = 400'009;

template <class Key>
void stable_positions(const std::vector<Key>& keys, const std::vector<int>& offsets,
                      std::vector<std::int64_t>& positions) {
  for (size_t s = 0; s + 1 < offsets.size(); ++s) {
    const Key* segment = keys.data() + offsets[s];
    const auto begin = positions.begin() + offsets[s];
    const auto end = positions.begin() + offsets[s + 1];
    std::iota(begin, end, 0);
    std::stable_sort(begin, end,
                     [=](std::int64_t a, std::int64_t b) { return segment[a] < segment[b]; });
  }
}

// Positions alone and of 64 bits, as NumPy gives them.
template <class Key, class Segments>
result argsort_case(const session& bench, const std::string& name, const Segments& segments,
                    const std::vector<int>& offsets, spread shape, bool times_std = true) {
  const auto keys = host_items<Key>(offsets.back(), shape, bench.seed);
  std::vector<std::int64_t> ours(keys.size());
  std::vector<std::int64_t> theirs(keys.size());
  result measured{.name = name, .items = static_cast<double>(keys.size())};
  measured.ours = time([&] { lw::argsort(one_thread, keys, segments, lw::discard, ours); });
  const auto peer = [&] { stable_positions(keys, offsets, theirs); };
  times_std ? measured.peers.push_back({"std::stable_sort", time(peer)}) : peer();
  measured.agrees = ours == theirs;
  return measured;
}

template <class Key>
void rows_case(session& bench, size_t total, size_t length, spread shape = spread::uniform) {
  const size_t rows = std::max<size_t>(total / length, 1);
  const auto name =
      label("argsort ", rows, " x ", length, " ", type_name<Key>(), ", ", name_of(shape));
  if (!bench.wants(name)) return;
  const auto offsets = length_list{.lengths = {length}}.offsets_up_to(rows * length);
  bench.record(argsort_case<Key>(bench, name, lw::rows(rows, length), offsets, shape));
}

void numpy_case(session& bench, size_t length) {
  const size_t rows = (size_t{1} << 22) / length;
  const auto name = label("argsort ", rows, " x ", length, " float32, beside NumPy");
  if (!bench.wants(name) || !has_python(bench)) return;
  const auto offsets = length_list{.lengths = {length}}.offsets_up_to(rows * length);
  result measured =
      argsort_case<float>(bench, name, lw::rows(rows, length), offsets, spread::uniform, false);
  const auto setup = numpy_rows(rows, length);
  measured.peers = {
      {"numpy.argsort", time_python(bench, setup, "np.argsort(a)")},
      {"numpy.argsort, stable", time_python(bench, setup, "np.argsort(a, stable=True)")}};
  measured.goal = times_faster(2, std::ranges::min(measured.peers, {}, &timing::seconds));
  bench.record(measured);
}

void ragged_cases(session& bench, const length_list& list, size_t total = many_keys) {
  const auto offsets = list.offsets_up_to(total);
  const auto name = label(offsets.back(), " float32, ragged: ", list.name);
  if (bench.wants("argsort " + name)) {
    bench.record(argsort_case<float>(bench, "argsort " + name, lw::ragged(offsets), offsets,
                                     spread::normal));
  }
  if (!bench.wants("sort " + name)) return;
  const auto keys = host_items<float>(offsets.back(), spread::normal, bench.seed);
  std::vector<float> ours;
  std::vector<float> theirs;
  result measured{.name = "sort " + name, .items = static_cast<double>(keys.size())};
  measured.ours =
      time([&] { lw::sort(one_thread, ours, lw::ragged(offsets), ours); }, [&] { ours = keys; });
  const auto each_segment = [&] {
    for (size_t s = 0; s + 1 < offsets.size(); ++s) {
      float* const begin = theirs.data() + offsets[s];
      const auto size = static_cast<size_t>(offsets[s + 1] - offsets[s]);
      size < 32 ? std::sort(begin, begin + size) : detail::vqsort(begin, size);
    }
  };
  measured.peers = {{"std::sort or vqsort", time(each_segment, [&] { theirs = keys; })}};
  measured.agrees = ours == theirs;
  bench.record(measured);
}

void pairs_case(session& bench, size_t length) {
  using pair = std::pair<std::uint32_t, float>;
  const size_t rows = std::max<size_t>(many_keys / length, 1);
  const auto name = label("sort_by_key ", rows, " x ", length, " uint32 with float32");
  if (!bench.wants(name)) return;
  const auto keys = host_items<std::uint32_t>(rows * length, spread::uniform, bench.seed);
  const auto values = host_items<float>(keys.size(), spread::uniform, bench.seed + 1);
  auto our_keys = keys;
  auto our_values = values;
  std::vector<pair> theirs(keys.size());
  result measured{.name = name, .items = static_cast<double>(keys.size()), .agrees = true};
  measured.ours = time([&] {
    lw::sort_by_key(one_thread, keys, values, lw::rows(rows, length), our_keys, our_values);
  });
  const auto each_row = [&] {
    for (size_t i = 0; i < keys.size(); i += length) {
      std::ranges::stable_sort(&theirs[i], &theirs[i] + length, {}, &pair::first);
    }
  };
  const auto zip = [&] {
    std::ranges::transform(keys, values, theirs.begin(), [](auto k, auto v) { return pair{k, v}; });
  };
  measured.peers = {{"std::stable_sort", time(each_row, zip)}};
  for (size_t i = 0; i < keys.size(); ++i)
    measured.agrees &= theirs[i] == pair{our_keys[i], our_values[i]};
  bench.record(measured);
}

void threads_case(session& bench, const length_list& list) {
  const auto offsets = list.offsets_up_to(16'000'057);
  const auto name =
      label("argsort ", offsets.back(), " float32, ragged: ", list.name, ", all threads");
  if (!bench.wants(name)) return;
  const auto keys = host_items<float>(offsets.back(), spread::uniform, bench.seed);
  std::vector<int> out(keys.size());
  record_scaling(bench, name, keys.size(), out,
                 [&](cpu on) { lw::argsort(on, keys, lw::ragged(offsets), lw::discard, out); });
}

}  // namespace

LANEWISE_BENCHMARK(segments) {
  for (const size_t length : {3, 8, 32, 100, 1'000, 16'381, 1 << 20}) numpy_case(bench, length);
  for (const size_t length : {3, 100, 1'000}) rows_case<float>(bench, 1'000, length);
  for (const size_t length : sweep_sizes(bench.seed, 5, 2, 1e6)) {
    rows_case<std::uint8_t>(bench, many_keys, length);
    rows_case<std::int16_t>(bench, many_keys, length);
    rows_case<double>(bench, many_keys, length, spread::normal);
    pairs_case(bench, length);
  }
  for (const spread shape : all_spreads) {
    for (const size_t length : {5, 301, 50'021})
      rows_case<std::int64_t>(bench, many_keys, length, shape);
  }

  const length_list uniform{"0 to 64", random_lengths(bench.seed, 64, false)};
  const length_list power_law{"power law", random_lengths(bench.seed, 16'384, true)};
  ragged_cases(bench, uniform);
  ragged_cases(bench, uniform, 1'000);
  ragged_cases(bench, power_law);
  ragged_cases(bench, {"0 to 4", random_lengths(bench.seed, 4, false)});
  for (const length_list& list : real_lengths(bench)) ragged_cases(bench, list);

  threads_case(bench, power_law);
  threads_case(bench, {"one segment", {16'000'057}});
}

}  // namespace lanewise::bench
