// A scatter in which, of the items that have one index, one wins whole.
#pragma once

#include "lanewise/permute/moves.hpp"

namespace lanewise::detail {

// Writes an array's items as single words, which two threads cannot tear.
template <class T>
struct whole_words {
  using value_type = T;
  using word __attribute__((may_alias)) = bits_t<T>;

  T* items;

  static bool suits(const dense_array<T>& array) {
    return reinterpret_cast<std::uintptr_t>(array.items) % sizeof(T) == 0;
  }

  LANEWISE_INLINE void store(size_t i, const T& item) const {
    word bits;
    __builtin_memcpy(&bits, &item, sizeof(T));
    reinterpret_cast<volatile word*>(items)[i] = bits;  // or a compiler may store member by member
  }
};

// The type of what reaches memory through `Output`.
template <class Output>
struct written : std::type_identity<typename Output::value_type> {};
template <class Values, class Output>
struct written<lookup_output<Values, Output>> : written<Output> {};

// Items that take several stores go to the back end's `scatter_by_owner`, in which no two threads
// write one place.
template <class Executor, class Values, class Indices, class Output>
void scatter_items(const Executor& on, const scattering<Values, Indices, Output>& move) {
  using item = typename written<Output>::type;
  const auto& [values, indices, limit, out] = move;
  if constexpr (!sized<Output> || number<item>) {
    move_items(on, values.size(), move);
  } else {
    if constexpr (is_dense<Output> && sizeof(item) == sizeof(bits_t<item>)) {
      if (whole_words<item>::suits(out)) {
        return move_items(on, values.size(),
                          scattering{values, indices, limit, whole_words<item>{out.items}});
      }
    }
    scatter_by_owner(on, move);
  }
}

}  // namespace lanewise::detail
