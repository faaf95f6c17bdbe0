// The compiled kernel of the CPU's partition.
#pragma once

#include "lanewise/core/config.hpp"

namespace lanewise::detail {

// Whole vectors are stored, so each destination needs this much room after its items.
inline constexpr size_t split_slack_bytes = 64;

struct group_way {
  void* to = nullptr;
  const void* in_the_end = nullptr;  // where the items go from there; only fetched into the cache
};

// Copies each item to `selected` if its flag is all ones and to `rest`, unless that leads nowhere,
// if it is 0, keeping their order. Returns how many were selected. Items and flags are both
// `item_bytes` wide: 1, 2, 4 or 8.
size_t split_tile(size_t item_bytes, const void* items, const void* flags, size_t count,
                  group_way selected, group_way rest);

}  // namespace lanewise::detail
