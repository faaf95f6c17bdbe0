#include "core/sample_calls.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "harness/random.hpp"
#include "lanewise/outer.hpp"
#include "lanewise/partition.hpp"
#include "lanewise/permute.hpp"
#include "lanewise/sort.hpp"

namespace lanewise::test {
namespace {

using in_span = std::span<const unsigned>;
using out_span = std::span<unsigned>;

// Rows are the longest that divide both `Length` and the input, so 0 makes the input one row.
template <std::size_t Length>
constexpr sample_call sort_call(const char* label, double most_scratch) {
  const auto start = [](const executor& on, in_span in, out_span out) {
    const std::size_t length = std::gcd(Length, in.size());
    lw::sort(on, in, lw::rows(in.size() / length, length), out);
  };
  const auto expected = [](words keys) {
    const auto length = static_cast<std::ptrdiff_t>(std::gcd(Length, keys.size()));
    for (auto row = keys.begin(); row != keys.end(); row += length) std::sort(row, row + length);
    return keys;
  };
  return {label, "sort", "keys", "output", true, most_scratch, start, expected};
}

// Segments that each are a third of what is left, and so reach every tier.
struct thirds_of {
  static constexpr int segments = 40;

  std::int64_t items;

  LANEWISE_HOST_DEVICE std::int64_t operator()(std::int64_t segment) const {
    std::int64_t left = items;
    for (int i = 0; i < segment; ++i) left = left * 2 / 3;
    return items - left;
  }
};

// The keys are their own values.
void start_ragged_pairs(const executor& on, in_span in, out_span out) {
  const auto offsets = lw::map(thirds_of{std::ssize(in)}, lw::iota(thirds_of::segments + 1));
  lw::sort_by_key(on, in, in, lw::ragged(offsets), lw::discard, out);
}

words sorted_in_thirds(words keys) {
  const thirds_of offset{std::ssize(keys)};
  for (int s = 0; s < thirds_of::segments; ++s)
    std::sort(keys.begin() + offset(s), keys.begin() + offset(s + 1));
  return keys;
}

struct below_half {
  LANEWISE_HOST_DEVICE bool operator()(unsigned item) const { return item < 1U << 31; }
};

void start_partition(const executor& on, in_span in, out_span out) {
  lw::stable_partition(on, in, below_half{}, out, lw::discard);
}

words partitioned(words items) {
  std::stable_partition(items.begin(), items.end(), below_half{});
  return items;
}

struct is_even {
  LANEWISE_HOST_DEVICE bool operator()(std::int64_t i) const { return i % 2 == 0; }
};

void start_select(const executor& on, in_span in, out_span out) {
  lw::select(on, in, lw::mask(lw::map(is_even{}, lw::iota(in.size()))), out, lw::discard);
}

words every_other(words items) {
  words kept;
  for (std::size_t i = 0; i < items.size(); i += 2) kept.push_back(items[i]);
  return kept;
}

struct last_digit {
  LANEWISE_HOST_DEVICE unsigned operator()(unsigned item) const { return item % 10; }
};

void start_buckets(const executor& on, in_span in, out_span out) {
  lw::partition_by(on, in, lw::map(last_digit{}, in), 10, out, lw::discard);
}

words by_last_digit(words items) {
  std::ranges::stable_sort(items, {}, last_digit{});
  return items;
}

struct counted_back_from {
  std::int64_t last;

  LANEWISE_HOST_DEVICE std::int64_t operator()(std::int64_t i) const { return last - i; }
};

void start_gather(const executor& on, in_span in, out_span out) {
  lw::gather(on, in, lw::map(counted_back_from{std::ssize(in) - 1}, lw::iota(in.size())), out, 0);
}

words reversed(words items) { return {items.rbegin(), items.rend()}; }

// The second side of both products is 0, 1, 2.
constexpr unsigned columns = 3;

struct add_wrapping {
  LANEWISE_HOST_DEVICE unsigned operator()(unsigned a, std::int64_t b) const {
    return a + static_cast<unsigned>(b);
  }
};

void start_product(const executor& on, in_span in, out_span out) {
  lw::outer(on, in, lw::iota(columns), add_wrapping{}, out);
}

words product(words a) {
  words pairs(a.size() * columns);
  for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i] = a[i / columns] + i % columns;
  return pairs;
}

void start_sum(const executor& on, in_span in, out_span out) {
  lw::outer_reduce(on, in, lw::iota(columns), add_wrapping{}, lw::sum<unsigned>{}, lw::over::all,
                   out);
}

words total(words a) {
  const words pairs = product(std::move(a));
  return {std::accumulate(pairs.begin(), pairs.end(), 0U)};
}

// Two copies of the keys, and a byte a key.
constexpr double sort_scratch = 2.25;

}  // namespace

std::span<const sample_call> sample_calls() {
  static const sample_call calls[] = {
      sort_call<20>("short rows", 0),
      sort_call<1000>("long rows", sort_scratch),
      sort_call<0>("one row", sort_scratch),
      {"partition", "stable_partition", "items", "output", true, 0.01, start_partition,
       partitioned},
      {"ragged pairs", "sort_by_key", "keys", "values_out", true, sort_scratch + 2,
       start_ragged_pairs, sorted_in_thirds},
      {"select", "select", "items", "output", true, 0.01, start_select, every_other, true},
      {"buckets", "partition_by", "items", "output", false, 0.25, start_buckets, by_last_digit},
      {"gather", "gather", "values", "output", false, 0, start_gather, reversed},
      {"product", "outer", "a", "output", false, 0, start_product, product},
      {"sum", "outer_reduce", "a", "total", false, 1, start_sum, total}};
  return calls;
}

trial::trial(const sample_call& call, std::size_t size)
    : call_(call),
      items_(random_keys<unsigned>(size, 0)),
      expected_(call.expected(items_)),
      in_(size),
      out_(expected_.size()) {
  in_.write(items_);  // last, as it waits for the poisoning of both arrays
}

void trial::refill(std::uint64_t seed) {
  items_ = random_keys<unsigned>(items_.size(), seed);
  expected_ = call_.expected(items_);
  in_.write(items_);
}

testing::AssertionResult trial::is_right() const {
  return same(out_.read(), expected_) << " in " << call_.label;
}

}  // namespace lanewise::test
