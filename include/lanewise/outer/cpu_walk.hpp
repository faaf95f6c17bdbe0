// Finding and walking a product's pairs by their numbers, so that threads can share them evenly
// whatever the segments are.
#pragma once

#include <vector>

#include "lanewise/cpu/threads.hpp"
#include "lanewise/outer/product.hpp"

namespace lanewise::detail {

// Waking a thread takes as long as some hundred thousand pairs.
inline constexpr size_limit least_pairs_for_task{size_t{1} << 17, 200};

// A segment, and the number of its first pair.
struct segment_cursor {
  size_t segment;
  size_t start;
};

template <class Product>
class pair_index {
 public:
  pair_index(const cpu& on, const Product& pairs) : pairs_(pairs) {
    if constexpr (!Product::even) {
      starts_.resize(divide_up(pairs.segments(), group_) + 1);
      parallel_for(on, starts_.size() - 1, 64, [&](size_t first, size_t end) {
        vectorized([&] {
          for (size_t group = first; group < end; ++group) starts_[group + 1] = pairs_in(group);
        });
      });
      for (size_t group = 1; group < starts_.size(); ++group) starts_[group] += starts_[group - 1];
    }
  }

  [[nodiscard]] size_t size() const { return Product::even ? pairs_.most_pairs() : starts_.back(); }

  // The first segment that starts at or after pair `number`, or the end of the segments.
  [[nodiscard]] segment_cursor from(size_t number) const {
    if (number == 0) return {0, 0};
    if (number > size()) return {pairs_.segments(), size()};
    if constexpr (Product::even) {
      const size_t segment = divide_up(number, pairs_.pairs_in(0));
      return {segment, segment * pairs_.pairs_in(0)};
    } else {
      const auto is_before = [&](size_t group) { return starts_[group] < number; };
      const size_t group = partition_point(size_t{0}, starts_.size(), is_before) - 1;
      segment_cursor at{group * group_, starts_[group]};
      while (at.start < number) at.start += pairs_.pairs_in(at.segment++);
      return at;
    }
  }

  // The segment that holds pair `number`.
  [[nodiscard]] segment_cursor holding(size_t number) const {
    const segment_cursor next = from(number + 1);
    return {next.segment - 1, next.start - pairs_.pairs_in(next.segment - 1)};
  }

  // Calls `body(cursor)` on every segment, through `vectorized`. A task takes the segments that
  // start in its share of the pairs.
  template <class Body>
  void for_each_segment(const cpu& on, size_t pairs_for_task, const Body& body) const {
    parallel_for(on, size() + 1, pairs_for_task, [&](size_t first, size_t end) {
      const segment_cursor begin = from(first);
      const size_t last = from(end).segment;
      vectorized([&] {
        for (auto at = begin; at.segment < last; at.start += pairs_.pairs_in(at.segment++))
          body(at);
      });
    });
  }

 private:
  [[nodiscard]] size_t pairs_in(size_t group) const {
    const size_t end = lesser((group + 1) * group_, pairs_.segments());
    size_t sum = 0;
    for (size_t segment = group * group_; segment < end; ++segment) sum += pairs_.pairs_in(segment);
    return sum;
  }

  const Product& pairs_;
  size_t group_ = size_limit{128, 3}();
  std::vector<size_t> starts_;  // of each group of ragged segments
};

// Rows and columns whose pairs have consecutive numbers.
struct patch {
  extent rows;
  extent columns;
};

// Calls `body(patch, number)` on the patches that make up the pairs from `first` up to `end`. `at`
// is at or before the segment of `first`, and is left at that of the last pair.
template <class Product, class Body>
void for_each_patch(const Product& pairs, segment_cursor& at, size_t first, size_t end,
                    const Body& body) {
  auto [segment, start] = at;
  while (first < end) {
    patch next{pairs.rows[segment], pairs.columns[segment]};
    const size_t width = next.columns.size;
    const size_t stop = start + next.rows.size * width;
    if (first < stop) {
      if (first != start || stop > end) {
        const size_t column = (first - start) % width;
        const size_t left = lesser(stop, end) - first;
        next.rows = {next.rows.begin + (first - start) / width,
                     column == 0 ? greater(left / width, 1) : 1};
        next.columns = {next.columns.begin + column, lesser(width - column, left)};
      }
      body(next, first);
      first += next.rows.size * next.columns.size;
    }
    if (first >= stop && first < end) ++segment, start = stop;
  }
  at = {segment, start};
}

}  // namespace lanewise::detail
