// What a stable partition must return.
#pragma once

#include <algorithm>

#include "harness/test.hpp"

namespace lanewise::test {

// Looks at an item's first byte, and so takes items of any type. For a whole number: is it odd?
struct is_odd {
  template <class Item>
  LANEWISE_HOST_DEVICE bool operator()(const Item& item) const {
    return *reinterpret_cast<const unsigned char*>(&item) % 2 == 1;
  }
};

// Whether `got` is the odd `items` and then the even ones, and `count` the number of odd ones.
template <class Item>
testing::AssertionResult is_partition_of(const std::vector<Item>& got, std::int64_t count,
                                         const std::vector<Item>& items) {
  std::vector<Item> want(items.size());
  const auto rest = std::copy_if(items.begin(), items.end(), want.begin(), is_odd{});
  std::remove_copy_if(items.begin(), items.end(), rest, is_odd{});
  if (count != rest - want.begin()) {
    return testing::AssertionFailure() << "the count is " << count << " of " << items.size()
                                       << ", expected " << rest - want.begin();
  }
  return same(got, want);
}

// Whether `got` is `items` with the odd ones copied over its front, and `count` their number.
template <class Item>
testing::AssertionResult is_selection_of(const std::vector<Item>& got, std::int64_t count,
                                         const std::vector<Item>& items) {
  std::vector<Item> want = items;
  const auto selected =
      std::copy_if(items.begin(), items.end(), want.begin(), is_odd{}) - want.begin();
  if (count != selected)
    return testing::AssertionFailure() << "the count is " << count << ", expected " << selected;
  return same(got, want);
}

}  // namespace lanewise::test
