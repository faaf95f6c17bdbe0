// What the Cartesian product must return.
#pragma once

#include "harness/test.hpp"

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

}  // namespace lanewise::test
