// Stable partition on the CPU.
#pragma once

#include <vector>

#include "lanewise/core/lazy.hpp"
#include "lanewise/cpu/threads.hpp"

namespace lanewise::detail {

template <class Items, class Predicate, class Output, class Count>
void partition_items(const cpu& /*on*/, const Items& items, const Predicate& selects,
                     const Output& out, const Count& count, bool /*in_place*/) {
  std::vector<typename Items::value_type> groups[2];
  for (size_t i = 0; i < items.size(); ++i) groups[selects(items[i]) ? 0 : 1].push_back(items[i]);
  size_t position = 0;
  for (const auto& group : groups) {
    for (const auto& item : group) store(out, position++, item);
  }
  store(count, 0, static_cast<std::int64_t>(groups[0].size()));
}

}  // namespace lanewise::detail
