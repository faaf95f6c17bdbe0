// The groups of a tile of items, on the CPU, and the two steps of a counting sort over them.
#pragma once

#include <utility>

#include "lanewise/cpu/tiles.hpp"
#include "lanewise/cpu/vectorized.hpp"
#include "lanewise/partition/split_tile.hpp"

namespace lanewise::detail {

// Item by item, each update of a counter waits for the one before it. Where a tile has only a few
// groups that wait is all there is, and vectors take the groups one at a time instead.
class group_tile {
 public:
  static constexpr size_limit capacity{1024, 60};

  // Item i is in the group `group_of(buckets[first + i])`.
  template <class Buckets, class GroupOf>
  group_tile(const Buckets& buckets, size_t first, size_t count, const GroupOf& group_of)
      : count_(count) {
    vectorized([=, this, &buckets] {
      load_run(buckets, first, count, groups_, group_of);
      std::uint32_t low = groups_[0];
      std::uint32_t high = low;
      for (size_t i = 0; i < count; ++i) {
        low = lesser(low, groups_[i]);
        high = greater(high, groups_[i]);
      }
      low_ = low;
      high_ = high;
    });
  }

  void add_to(size_t* counts) const {
    const size_t count = count_;
    if (!has_few_groups()) {
      for (size_t i = 0; i < count; ++i) ++counts[groups_[i]];
      return;
    }
    vectorized([=, this] {
      for (std::uint32_t group = low_; group <= high_; ++group) {
        unsigned members = 0;
        for (size_t i = 0; i < count; ++i) members += groups_[i] == group ? 1 : 0;
        counts[group] += members;
      }
    });
  }

  // Calls `put(next[group]++, i)` for each item i, in order within its group.
  template <class Put>
  void deal_out(size_t* next, const Put put) const {
    const size_t count = count_;
    if (!has_few_groups()) {
      for (size_t i = 0; i < count; ++i) put(next[groups_[i]]++, i);
      return;
    }
    alignas(64) std::uint32_t positions[capacity.usual];
    alignas(64) std::uint32_t flags[capacity.usual];
    alignas(64) std::uint32_t members[capacity.usual + split_slack_bytes / 4];
    vectorized([&] { generate(positions, count, [](size_t i) { return i; }); });
    for (std::uint32_t group = low_; group <= high_; ++group) {
      vectorized([=, this, &flags] {
        generate(flags, count, [=, this](size_t i) { return groups_[i] == group ? -1 : 0; });
      });
      const size_t found = split_tile(4, positions, flags, count, {members, members}, {});
      const size_t place = std::exchange(next[group], next[group] + found);
      for (size_t i = 0; i < found; ++i) put(place + i, members[i]);
    }
  }

 private:
  [[nodiscard]] bool has_few_groups() const { return high_ - low_ < 6; }

  alignas(64) std::uint32_t groups_[capacity.usual];
  size_t count_;
  std::uint32_t low_ = 0;
  std::uint32_t high_ = 0;
};

}  // namespace lanewise::detail
