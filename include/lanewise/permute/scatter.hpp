// A scatter in which, of the items that have one index, one wins whole.
#pragma once

#include "lanewise/permute/cpu.hpp"
#include "lanewise/permute/moves.hpp"
#ifdef __CUDACC__
#include "lanewise/permute/gpu.cuh"
#endif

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
    reinterpret_cast<word*>(items)[i] = bits;
  }
};

// The indices that won their place in `winners`. The others are out of range.
template <class Indices>
struct winning_indices {
  Indices indices;
  dense_array<size_t> winners;

  LANEWISE_INLINE size_t operator[](size_t i) const {
    const auto index = static_cast<size_t>(indices[i]);
    return index < winners.size() && winners[index] == i ? index : winners.size();
  }
};

// The type of what reaches memory through `Output`.
template <class Output>
struct written : std::type_identity<typename Output::value_type> {};
template <class Values, class Output>
struct written<lookup_output<Values, Output>> : written<Output> {};

// An item that takes several stores would be torn by two threads that have the same index. For
// those, a first scatter of the positions picks each index's winner.
template <class Executor, class Values, class Indices, class Output>
void scatter_items(const Executor& on, const Values& values, const Indices& indices, size_t limit,
                   const Output& out) {
  const size_t count = values.size();
  const auto scatter = [&]<class From, class By, class To>(const From& from, const By& by,
                                                           const To& to) {
    move_items(on, count, scattering<From, By, To>{from, by, limit, to});
  };
  using item = typename written<Output>::type;

  if constexpr (!sized<Output> || number<item>) {
    scatter(values, indices, out);
  } else {
    if (moves_in_order(on, count)) return scatter(values, indices, out);
    if constexpr (is_dense<Output> && sizeof(item) == sizeof(bits_t<item>)) {
      if (whole_words<item>::suits(out))
        return scatter(values, indices, whole_words<item>{out.items});
    }
    const auto memory = scratch_of<size_t>(on, limit);
    const dense_array<size_t> winners{memory.data(), limit};
    scatter(iota_input{count}, indices, winners);
    scatter(values, winning_indices<Indices>{indices, winners}, out);
  }
}

}  // namespace lanewise::detail
