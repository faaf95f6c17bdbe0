// What the Cartesian product must return.
#pragma once

#include "harness/random.hpp"
#include "harness/test.hpp"
#include "lanewise/core/segments.hpp"

namespace lanewise::test {

struct sides {
  std::size_t a;
  std::size_t b;

  friend std::ostream& operator<<(std::ostream& out, const sides& s) {
    return out << s.a << " x " << s.b;
  }
};

// Tells its two arguments apart, and a pair from its neighbours. It wraps, and so is exact.
template <class Result>
struct mix {
  LANEWISE_HOST_DEVICE Result operator()(std::uint64_t a, std::uint64_t b) const {
    return static_cast<Result>(3 * a + (a ^ b));
  }
};

template <class A, class B, class F>
auto every_pair(const std::vector<A>& a, const std::vector<B>& b, const F& f) {
  std::vector<decltype(f(a[0], b[0]))> results;
  results.reserve(a.size() * b.size());
  for (const A& left : a) {
    for (const B& right : b) results.push_back(f(left, right));
  }
  return results;
}

// Segments on both sides, as offsets.
struct batch {
  std::vector<int> a{0};
  std::vector<int> b{0};
  std::size_t after = 0;  // the items of each side that follow its last segment

  batch& add(sides size, std::size_t times = 1) {
    for (std::size_t i = 0; i < times; ++i) {
      a.push_back(a.back() + static_cast<int>(size.a));
      b.push_back(b.back() + static_cast<int>(size.b));
    }
    return *this;
  }

  [[nodiscard]] std::size_t count() const { return a.size() - 1; }
  [[nodiscard]] sides items() const { return {a.back() + after, b.back() + after}; }

  // Calls `visit(segment, i, j)` on each pair in order. `i` and `j` count from the arrays' starts.
  void for_each_pair(const auto& visit) const {
    for (std::size_t s = 0; s < count(); ++s) {
      for (int i = a[s]; i < a[s + 1]; ++i) {
        for (int j = b[s]; j < b[s + 1]; ++j) visit(s, i, j);
      }
    }
  }

  friend std::ostream& operator<<(std::ostream& out, const batch& all) {
    return out << all.count() << " segments of " << all.items();
  }
};

// One side has up to `most_bits` bits, and the product up to about `pairs` pairs.
inline sides random_sides(random_bits& random, int most_bits, std::size_t pairs) {
  const std::size_t one = 1 + random.below(std::size_t{2} << random.below(most_bits));
  const std::size_t other = 1 + random.below(pairs) / one;
  return random.below(2) == 0 ? sides{one, other} : sides{other, one};
}

// Tiny segments, empty ones, large ones, and their mixtures. Some leave items outside.
inline std::vector<batch> ragged_batches() {
  std::vector<batch> all{batch{}, batch{}.add({0, 0}, 70),
                         batch{}.add({3, 0}).add({0, 4}).add({1, 1}),
                         batch{}.add({0, 0}, 3000).add({150, 170}).add({0, 1}, 3000),
                         batch{}.add({1, 20'000}).add({9000, 2}).add({3, 700}).add({700, 0})};
  for (const std::size_t count : {31, 32, 33, 1025, 8193})
    all.push_back(batch{}.add({1, 2}, count));
  random_bits random(3);
  for (const std::size_t longest : {2, 5, 12, 40, 160}) {
    batch next{{2}, {1}, 3};
    for (std::size_t i = 0; i < 1 + 4000 / longest / (1 + longest / 16); ++i) {
      next.add({random.below(longest + 1), random.below(longest + 1)});
    }
    all.push_back(next);
  }
  return all;
}

// Batches whose segments all have one shape.
inline std::vector<batch> even_batches() {
  return {batch{},
          batch{}.add({1, 1}, 700),
          batch{}.add({3, 5}, 401),
          batch{}.add({2, 145}, 9),
          batch{}.add({97, 101}, 3),
          batch{}.add({3, 9001}, 2),
          batch{}.add({2500, 5}, 2)};
}

// How a test gives its sides: `use(a, b)` is called with the arguments of a product.
struct without_segments {
  static void give(const auto& a, const auto& b, const batch& /*shape*/, const auto& use) {
    use(a, b);
  }
};

struct in_rows {
  static void give(const auto& a, const auto& b, const batch& shape, const auto& use) {
    const std::size_t count = shape.count();
    use(lw::by_segment(a, lw::rows(count, count == 0 ? 4 : shape.a[1])),
        lw::by_segment(b, lw::rows(count, count == 0 ? 2 : shape.b[1])));
  }
};

struct in_ragged_segments {
  static void give(const auto& a, const auto& b, const batch& shape, const auto& use) {
    const auto a_offsets = input(shape.a);
    const auto b_offsets = input(shape.b);
    use(lw::by_segment(a, lw::ragged(a_offsets)), lw::by_segment(b, lw::ragged(b_offsets)));
  }
};

}  // namespace lanewise::test
