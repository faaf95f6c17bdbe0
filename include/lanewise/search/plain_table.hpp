// Tables without an index.
#pragma once

#include "lanewise/core/memory_access.hpp"
#include "lanewise/core/segment_layouts.hpp"
#include "lanewise/search/bisect.hpp"

namespace lanewise::detail {

// A table read straight from the caller's keys.
template <class Keys>
struct plain_table {
  using word = word_t<typename Keys::value_type>;

  borrowed<Keys> keys;  // of all tables
  extent place;

  [[nodiscard]] LANEWISE_INLINE size_t size() const { return place.size; }
  [[nodiscard]] LANEWISE_INLINE size_t offset() const { return place.begin; }

  // `Position` must hold the number of all keys.
  template <class Position>
  [[nodiscard]] LANEWISE_INLINE auto key_at(Position i) const {
    return widen(keys[static_cast<Position>(place.begin) + i]);
  }

  // The 32 lanes of a warp start fetching keys from all over the table.
  LANEWISE_INLINE void prefetch([[maybe_unused]] unsigned lane) const {
#ifdef __CUDA_ARCH__
    if constexpr (is_dense<Keys>) {
      if (size() == 0) return;
      const size_t i = offset() + multiply_high(static_cast<unsigned>(size()), lane << 27);
      asm volatile("prefetch.global.L1 [%0];" ::"l"(__cvta_generic_to_global(keys.items + i)));
    }
#endif
  }

  template <int Count, class TableOf>
  LANEWISE_INLINE static void find(const TableOf& table_of, const word (&bounds)[Count],
                                   sides wanted, bracket<word> (&found)[Count]) {
#ifdef __CUDA_ARCH__
    // A GPU takes twice the instructions over 64-bit positions.
    if (table_of(0).keys.size() < 0xffffffffU) {
      if constexpr (Count == 1) {
        const auto size = static_cast<std::uint32_t>(table_of(0).size());
        found[0] = bracket_at(table_of(0), rank_between(table_of(0), bounds[0], 0U, size), wanted);
      } else {
        bisect<std::uint32_t>(table_of, bounds, wanted, found);
      }
      return;
    }
#endif
    bisect<size_t>(table_of, bounds, wanted, found);
  }
};

// The caller's keys, divided into tables. An id out of range gives an empty table.
template <class Keys, class Layout>
struct plain_tables {
  using key_type = typename Keys::value_type;

  Keys keys;
  Layout layout;

  [[nodiscard]] size_t key_count() const { return keys.size(); }

  LANEWISE_INLINE plain_table<Keys> operator[](size_t id) const {
    return table_in(id < layout.count() ? layout[id] : extent{0, 0});
  }

  [[nodiscard]] LANEWISE_INLINE plain_table<Keys> lone() const { return (*this)[0]; }

  [[nodiscard]] LANEWISE_INLINE plain_table<Keys> table_in(extent place) const {
    return {keys, place};
  }

  void visit(auto& visitor) const {
    keys.visit(visitor);
    layout.visit(visitor);
  }
};

}  // namespace lanewise::detail
