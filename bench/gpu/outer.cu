// The stored and the filtered product, beside Thrust and CUB.
#include <functional>

#include "gpu/outer_peers.cuh"
#include "lanewise/outer.hpp"

namespace lanewise::bench {
namespace {

// `Count` numbers of each pair.
template <class T, size_t Count>
struct several {
  __host__ __device__ std::array<T, Count> operator()(T a, T b) const {
    std::array<T, Count> parts{};
    for (size_t i = 0; i < Count; ++i) parts[i] = static_cast<T>((a | b) + i);
    return parts;
  }
};

template <class T>
struct either {
  __host__ __device__ T operator()(T a, T b) const { return a | b; }
};

template <class Array>
struct item_of {
  Array array;

  __device__ auto operator()(size_t i) const { return array[i]; }
};

// The floor is a memset of as many bytes as are read and written.
template <class T = unsigned, class F = either<T>>
void stored(session& bench, shape size, double share_of_floor = 0, size_t padding = 0) {
  using item = std::invoke_result_t<F, T, T>;
  const auto name = label("outer: ", size.name(), ", ", type_name<T>(), " to ", sizeof(item),
                          " bytes", padding != 0 ? ", pitched" : "");
  if (!bench.wants(name)) return;
  const random_sides<T> in(bench, size);
  const device_array<item> ours(size.rows * (size.columns + padding));
  const device_array<item> theirs(size.pairs());

  result r{.name = name, .items = static_cast<double>(size.pairs())};
  const size_t bytes = size.pairs() * sizeof(item);
  const double moved = 1 + static_cast<double>((size.rows + size.columns) * sizeof(T)) / bytes;
  r.floor = {"memset", moved * time([&] { cudaMemsetAsync(theirs.data(), 7, bytes); })};
  const row_and_column<> locate{static_cast<unsigned>(size.columns)};
  r.peers = {{"thrust", time_tabulate(theirs, pair_at<T, F, row_and_column<>>{
                                                  in.a.data(), in.b.data(), {}, locate})}};
  if (share_of_floor != 0) r.goal = share_of(share_of_floor, r.floor);
  if (padding == 0) {
    r.ours = time([&] { lw::outer(on, in.a, in.b, F{}, ours); });
    r.agrees = same_bytes(ours, theirs);
  } else if constexpr (std::is_same_v<F, either<T>>) {
    const auto rows =
        lw::pitched(ours.data(), (size.columns + padding) * sizeof(T), size.rows, size.columns);
    r.ours = time([&] { lw::outer(on, in.a, in.b, F{}, rows); });
    r.agrees = same_bytes(device_array<item>(size.pairs(), item_of<decltype(rows)>{rows}), theirs);
  }
  bench.record(r);
}

void selected(session& bench, shape size, int per_mille, double times_thrust = 0) {
  const auto name = label("outer_select: ", size.name(), ", ", per_mille, " in 1000 pass");
  if (!bench.wants(name)) return;
  const random_sides<float> in(bench, size);
  const is_near near(per_mille / 1e3);
  const device_array<std::int64_t> count(1);
  lw::outer_select(on, in.a, in.b, near, lw::discard, lw::discard, count);
  const selected_pairs ours(detail::fetch(on, count.data()));
  const selected_pairs theirs(ours.i.size());

  result r{.name = name, .items = static_cast<double>(size.pairs())};
  r.ours = time([&] { lw::outer_select(on, in.a, in.b, near, ours.i, ours.j, ours.count); });
  const row_and_column<> locate{static_cast<unsigned>(size.columns)};
  r.peers = {{"copy_if", theirs.time_copy_if(in, size.pairs(), near, locate)}};
  if (times_thrust != 0) r.goal = times_faster(times_thrust, r.peers[0]);
  r.agrees = ours == theirs;
  bench.record(r);
}

LANEWISE_BENCHMARK(outer) {
  constexpr shape square{16'384, 16'381};
  stored(bench, square, 0.95);
  for (const shape size :
       {shape{1 << 26, 3}, {3, 1 << 26}, {64, 1 << 22}, {3, 67'108'859}, {61, 4'194'301}}) {
    stored(bench, size, 0.9);
  }
  stored(bench, square, 0.9, 3);
  stored<std::uint8_t>(bench, {65'521, 16'381}, 0.9);
  stored<std::uint8_t>(bench, {65'521, 16'381}, 0.9, 3);
  stored<std::uint8_t>(bench, {10'000'019, 101}, 0.9);
  stored<std::uint16_t>(bench, {32'749, 16'381}, 0.9);
  stored<std::uint64_t>(bench, {8'191, 16'381}, 0.9);
  stored<std::uint8_t, several<std::uint8_t, 3>>(bench, square, 0.9);
  stored<unsigned, several<unsigned, 3>>(bench, {8'191, 8'209}, 0.9);
  stored<unsigned, several<unsigned, 4>>(bench, {8'191, 8'209}, 0.9);
  stored<std::uint64_t, hamming>(bench, {65'521, 16'381});

  selected(bench, {1 << 16, 1 << 16}, 1, 10);
  for (const int per_mille : {30, 500, 990}) selected(bench, square, per_mille);
}

LANEWISE_BENCHMARK(outer_sweep) {
  for (const shape size : sweep_shapes(bench.seed, 15, 1e9)) {
    stored(bench, size);
    for (const int per_mille : {2, 600}) selected(bench, size, per_mille);
  }
}

}  // namespace
}  // namespace lanewise::bench
