// What selects items: a functor of the item, or a mask.
#pragma once

#include "lanewise/core/inputs.hpp"

namespace lanewise {
namespace detail {

// A mask is this both as the caller describes it and as kernels take it.
template <class Flags>
struct mask_of {
  Flags flags;
};

template <class T>
inline constexpr bool is_mask = false;
template <class Flags>
inline constexpr bool is_mask<mask_of<Flags>> = true;

template <class Executor, class Item, class Predicate>
auto as_selector(const Predicate& predicate) {
  if constexpr (is_mask<Predicate>) {
    auto flags = as_input<Executor>(predicate.flags);
    static_assert(integer<typename decltype(flags)::value_type>,
                  "lanewise::mask: flags must be bools or integers");
    return mask_of<decltype(flags)>{flags};
  } else {
    static_assert(callable<Predicate, Item>,
                  "lanewise: the predicate cannot be called with an item; for an array of flags, "
                  "use lw::mask");
    return functor<Executor, bool, Predicate>{predicate};
  }
}

template <class Selector, class Item>
LANEWISE_INLINE bool is_selected(const Selector& selector, const Item& item, size_t position) {
  if constexpr (is_mask<Selector>) {
    return selector.flags[position] != 0;
  } else {
    return selector(item);
  }
}

}  // namespace detail

/// The predicate that holds for item i if `flags[i]` is not 0. `flags` is any input of bools or
/// integers, as long as the items.
template <class Flags>
auto mask(const Flags& flags) {
  return detail::mask_of<decltype(detail::describe(flags))>{detail::describe(flags)};
}

}  // namespace lanewise
