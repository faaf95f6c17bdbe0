// For each a, the first key of sorted b at or above it, if that is within 10; else 0.
// The search, the test of the distance and the look-up are one pass.
#include "lanewise/search.hpp"
#include "support.hpp"

using namespace example;

constexpr int tolerance = 10;

void find_next_keys(const array<int>& a, const array<int>& b, array<int>& r) {
  lw::asof(on, b, a, lw::lookup(b, r, 0),
           {.direction = lw::direction::forward, .tolerance = tolerance});
}

void small_input() {
  const array<int> a{2, 3, 3, 15, 4, 4, 8, 32, 9, 9, 9, 13, 14};
  const array<int> b{1, 4, 5, 6, 7, 9, 10, 15, 23, 54};
  array<int> r(a.size());
  find_next_keys(a, b, r);

  show("a", a);
  show("b", b);
  show_answer("r", r, {4, 4, 4, 15, 4, 4, 9, 0, 9, 9, 9, 15, 15});
}

// The usual way.
struct next_key {
  std::span<const int> keys;

  LANEWISE_HOST_DEVICE int operator()(int query) const {
    const int* end = keys.data() + keys.size();
    const int* next = upper_bound(keys.data(), end, query - 1);
    return next != end && *next - query <= tolerance ? *next : 0;
  }
};

void large_input() {
  const std::uniform_int_distribution<int> values(1, 500'000);
  const auto host_a = random_items(10'000'000, values);
  auto host_b = random_items(30'000, values);
  std::ranges::sort(host_b);
  const array<int> a(host_a);
  const array<int> b(host_b);

  race<int> ways("10 million queries in 30,000 keys", a.size());
  ways.reference("std::upper_bound",
                 [&](auto& r) { std::ranges::transform(host_a, r.begin(), next_key{host_b}); });
#ifdef __CUDACC__
  ways.enter("thrust::transform with a binary search", [&](auto& r) {
    thrust::transform(thrust::cuda::par_nosync, a.begin(), a.end(), r.begin(),
                      next_key{span_of(b)});
  });
#endif
  ways.enter("lw::asof", [&](auto& r) { find_next_keys(a, b, r); });
}

int main() { return run("1. The next key, if it is near", {small_input, large_input}); }
