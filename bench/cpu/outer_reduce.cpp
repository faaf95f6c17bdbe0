// The reduced and the filtered product on the CPU, against the plain loops and against NumPy, which
// goes through the stored product.
#include <functional>

#include "cpu/outer_sides.hpp"
#include "lanewise/outer.hpp"

namespace lanewise::bench {
namespace {

// Times both forms. The goal is 5 times NumPy, and no less than the plain loop.
template <class T>
void record(session& bench, result r, shape size, const std::function<void()>& ours,
            const std::function<void()>& plain, const std::function<bool()>& agrees,
            const char* numpy) {
  if (!bench.wants(r.name)) return;
  r.ours = time(ours);
  r.peers = {{"plain loop", time(plain)}};
  r.agrees = agrees();
  if (numpy != nullptr && has_python(bench)) {
    r.peers.push_back({"numpy", time_python(bench, numpy_sides<T>(size), numpy)});
    if (r.peers[1].seconds < 5 * r.peers[0].seconds) r.goal = times_faster(5, r.peers[1]);
  }
  bench.record(r);
}

// The plain loop adds floats in a double, without which it would be far less accurate.
template <class T, class Total, class F>
void sum_case(session& bench, shape size, F f, const char* numpy) {
  constexpr bool exact = std::is_integral_v<Total>;
  const sides<T> in(bench, size);
  Total ours = 0;
  std::conditional_t<exact, Total, double> theirs = 0;
  record<T>(
      bench,
      {label("outer sum ", size.name(), " ", type_name<T>(), " to ", type_name<Total>()),
       1.0 * size.pairs()},
      size,
      [&] { lw::outer_reduce(one_thread, in.a, in.b, f, lw::sum<Total>{}, lw::over::all, ours); },
      [&] {
        decltype(theirs) total = 0;
        for (const T left : in.a) {
          for (const T right : in.b) total += f(left, right);
        }
        theirs = total;
      },
      [&] { return exact ? ours == theirs : std::abs(1.0 * ours - theirs) <= 1e-6 * theirs; },
      numpy);
}

// The cases of floats, with segments or without. `a` and `b` are the arguments that our calls take.
struct float_cases {
  session& bench;
  std::string name;
  const sides<float>& in;
  const std::vector<int>& a_offsets;
  const std::vector<int>& b_offsets;
  size_t pairs;

  // Calls `body(i, first column, end)` on each row.
  void for_each_row(const auto& body) const {
    for (size_t s = 0; s + 1 < a_offsets.size(); ++s) {
      for (int i = a_offsets[s]; i < a_offsets[s + 1]; ++i) body(i, b_offsets[s], b_offsets[s + 1]);
    }
  }

  void compare(const char* call, const auto& ours, const auto& plain, const auto& agrees,
               const char* numpy) const {
    record<float>(bench, {label(call, name), 1.0 * pairs}, {in.a.size(), in.b.size()}, ours, plain,
                  agrees, a_offsets.size() == 2 ? numpy : nullptr);
  }

  void nearest(const auto& a, const auto& b) const {
    std::vector<int> ours(in.a.size());
    std::vector<int> theirs(in.a.size());
    compare(
        "outer argmin ",
        [&] {
          lw::outer_reduce(one_thread, a, b, distance{}, lw::argmin{}, lw::over::b, ours, {true});
        },
        [&] {
          for_each_row([&](int i, int first, int end) {
            theirs[i] = nearest_of(in.a[i], in.b.data(), first, end);
          });
        },
        [&] { return ours == theirs; }, "np.abs(a[:, None] - b).argmin(axis=1)");
  }

  void selected(const auto& a, const auto& b, int percent) const {
    const is_near near(percent / 100.0);
    std::array<std::vector<int>, 2> ours{std::vector<int>(pairs), std::vector<int>(pairs)};
    auto theirs = ours;
    size_t count = 0;
    compare(
        label("outer select ", percent, "% of ").c_str(),
        [&] { lw::outer_select(one_thread, a, b, near, ours[0], ours[1], count, {true}); },
        [&] {
          size_t place = 0;
          for_each_row([&](int i, int first, int end) {
            for (int j = first; j < end; ++j) {
              if (near(in.a[i], in.b[j])) theirs[0][place] = i, theirs[1][place++] = j;
            }
          });
        },
        [&] { return ours == theirs; }, nullptr);
  }

  void stored(const auto& a, const auto& b) const {
    std::vector<float> ours(pairs);
    std::vector<float> theirs(pairs);
    compare(
        "outer ", [&] { lw::outer(one_thread, a, b, distance{}, ours); },
        [&] {
          float* to = theirs.data();
          for_each_row([&](int i, int first, int end) {
            const float item = in.a[i];
            for (int j = first; j < end; ++j) *to++ = distance{}(item, in.b[j]);
          });
        },
        [&] { return ours == theirs; }, nullptr);
  }
};

void threads_cases(session& bench) {
  const auto scale = [&]<class T>(const std::string& job, size_t pairs, std::vector<T> out,
                                  const auto& work) {
    const auto name = label("outer ", job, ", all threads");
    if (bench.wants(name)) record_scaling(bench, name, pairs, out, [&](cpu on) { work(on, out); });
  };
  constexpr shape size{32'771, 32'749};
  const sides<float> in(bench, size);
  scale("sum " + size.name(), size.pairs(), std::vector<float>(1), [&](cpu on, auto& out) {
    lw::outer_reduce(on, in.a, in.b, distance{}, lw::sum<float>{}, lw::over::all, out);
  });
  scale("argmin " + size.name(), size.pairs(), std::vector<int>(size.rows), [&](cpu on, auto& out) {
    lw::outer_reduce(on, in.a, in.b, distance{}, lw::argmin{}, lw::over::b, out);
  });
  std::vector<int> rows(size.pairs() / 1000);
  scale("select " + size.name(), size.pairs(), rows, [&](cpu on, auto& out) {
    size_t count = 0;
    lw::outer_select(on, in.a, in.b, is_near(1e-3), rows, out, count);
  });

  const random_segments cells(bench.seed, 50'000'000, 10, false);
  const sides<float> items(bench, cells.items());
  scale("argmin, segments of " + cells.name, cells.total, std::vector<int>(items.a.size()),
        [&](cpu on, auto& out) {
          lw::outer_reduce(on, lw::by_segment(items.a, lw::ragged(cells.a)),
                           lw::by_segment(items.b, lw::ragged(cells.b)), distance{}, lw::argmin{},
                           lw::over::b, out);
        });
}

}  // namespace

LANEWISE_BENCHMARK(outer_reduce) {
  std::vector<shape> shapes = sweep_shapes(bench.seed, 5, 1e7);
  shapes.insert(shapes.end(), {{2'053, 2'039}, {1'400'017, 3}, {3, 1'400'017}});
  for (const shape size : shapes) {
    sum_case<std::uint32_t, std::uint32_t>(bench, size, std::bit_or<>{},
                                           "np.bitwise_or.outer(a, b).sum(dtype=np.uint32)");
    sum_case<std::uint32_t, std::uint64_t>(bench, size, std::bit_or<>{},
                                           "np.bitwise_or.outer(a, b).sum()");
    sum_case<float, float>(bench, size, distance{}, "np.abs(a[:, None] - b).sum()");
    const sides<float> in(bench, size);
    const std::vector<int> a{0, static_cast<int>(size.rows)};
    const std::vector<int> b{0, static_cast<int>(size.columns)};
    const float_cases cases{bench, size.name(), in, a, b, size.pairs()};
    cases.nearest(in.a, in.b);
    for (const int percent : {1, 90}) cases.selected(in.a, in.b, percent);
  }

  for (const size_t longest : {2, 10, 60, 16'384}) {
    const random_segments segments(bench.seed, 5'000'000, longest, longest > 100);
    const sides<float> in(bench, segments.items());
    const auto a = lw::by_segment(in.a, lw::ragged(segments.a));
    const auto b = lw::by_segment(in.b, lw::ragged(segments.b));
    const float_cases cases{
        bench, "segments of " + segments.name, in, segments.a, segments.b, segments.total};
    cases.stored(a, b);
    cases.nearest(a, b);
    cases.selected(a, b, 10);
  }
  threads_cases(bench);
}

}  // namespace lanewise::bench
