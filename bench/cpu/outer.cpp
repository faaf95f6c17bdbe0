// The stored product on the CPU, against the plain double loop and NumPy.
#include "lanewise/outer.hpp"

#include <functional>

#include "cpu/outer_sides.hpp"

namespace lanewise::bench {
namespace {

// Its parameters tell the compiler that the stores change no input, which lets it vectorise.
template <class T, class F>
void plain_store(const T* a, size_t rows, const T* b, size_t columns, F f, T* __restrict out) {
  for (size_t i = 0; i < rows; ++i) {
    for (size_t j = 0; j < columns; ++j) out[i * columns + j] = static_cast<T>(f(a[i], b[j]));
  }
}

template <class T, class F>
void stored_case(session& bench, size_t rows, size_t columns, F f) {
  const auto name = label("outer ", rows, " x ", columns, " ", type_name<T>());
  if (!bench.wants(name)) return;
  const sides<T> in(bench, {rows, columns});
  std::vector<T> ours(rows * columns);
  std::vector<T> theirs(rows * columns);
  const timing floor = memset_floor(one_thread, ours);
  const double our_time = time([&] { lw::outer(one_thread, in.a, in.b, f, ours); });
  const double their_time =
      time([&] { plain_store(in.a.data(), rows, in.b.data(), columns, f, theirs.data()); });
  result r{.name = name,
           .items = static_cast<double>(ours.size()),
           .ours = our_time,
           .peers = {{"plain loop", their_time}},
           .floor = floor,
           .agrees = ours == theirs};
  if (std::is_integral_v<T> && has_python(bench)) {
    const auto setup = label(numpy_sides<T>({rows, columns}), "; out = np.bitwise_or.outer(a, b)");
    r.peers.push_back({"numpy", time_python(bench, setup, "np.bitwise_or.outer(a, b, out=out)")});
  }
  bench.record(r);
}

// From a map into rows with padding.
void lazy_pitched_case(session& bench, size_t rows, size_t columns) {
  const auto name = label("outer ", rows, " x ", columns, " uint32, from a map, pitched");
  if (!bench.wants(name)) return;
  const sides<std::uint32_t> in(bench, {rows, columns});
  const auto scramble = [](std::uint32_t item) { return item * 0x9e3779b9U >> 7; };
  const size_t pitch = detail::round_up(columns, 4);
  std::vector<std::uint32_t> ours(rows * pitch);
  std::vector<std::uint32_t> theirs(rows * pitch);
  const double our_time = time([&] {
    lw::outer(one_thread, in.a, lw::map(scramble, in.b), std::bit_or<>{},
              lw::pitched(ours.data(), pitch * sizeof(std::uint32_t), rows, columns));
  });
  const double their_time = time([&] {
    for (size_t i = 0; i < rows; ++i) {
      for (size_t j = 0; j < columns; ++j) theirs[i * pitch + j] = in.a[i] | scramble(in.b[j]);
    }
  });
  bench.record({.name = name,
                .items = static_cast<double>(rows * columns),
                .ours = our_time,
                .peers = {{"plain loop", their_time}},
                .agrees = ours == theirs});
}

void stored_threads_case(session& bench, size_t rows, size_t columns) {
  const auto name = label("outer ", rows, " x ", columns, " uint32, all threads");
  if (!bench.wants(name)) return;
  const sides<std::uint32_t> in(bench, {rows, columns});
  std::vector<std::uint32_t> out(rows * columns);
  const auto work = [&](cpu on) { lw::outer(on, in.a, in.b, std::bit_or<>{}, out); };
  record_scaling(bench, name, out.size(), out, work, memset_floor(all_threads, out));
}

}  // namespace

LANEWISE_BENCHMARK(outer) {
  std::vector<std::pair<size_t, size_t>> shapes{
      {31, 33}, {2'053, 2'039}, {4'194'301, 3}, {3, 4'194'301}};
  for (const size_t columns : sweep_sizes(bench.seed, 4, 1, 1e4))
    shapes.emplace_back(1'000'003 / columns, columns);
  for (const auto& [rows, columns] : shapes) {
    stored_case<std::uint8_t>(bench, rows, columns, std::bit_or<>{});
    stored_case<std::uint32_t>(bench, rows, columns, std::bit_or<>{});
    stored_case<double>(bench, rows, columns, distance{});
  }
  lazy_pitched_case(bench, 2'053, 2'039);
  lazy_pitched_case(bench, 1'000'003, 3);

  stored_threads_case(bench, 8'209, 8'191);
  stored_threads_case(bench, 16'777'213, 3);
}

}  // namespace lanewise::bench
