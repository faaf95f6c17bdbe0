// Views of an index, for the user's own kernels and host loops.
#pragma once

#include "lanewise/search/index_storage.hpp"
#include "lanewise/search/interpolation.hpp"

namespace lanewise {

/// One table of a `sorted_index`. It is trivially copyable, and valid while the index lives, on the
/// side that built it: in device code for `lw::gpu`, in host code for `lw::cpu`.
///
/// Queries may be of any number type. The answers are those of the bulk calls.
template <class Key, class Table = detail::indexed_table<detail::word_t<Key>>>
struct table_view {
  /// The number of keys.
  [[nodiscard]] LANEWISE_INLINE std::size_t size() const { return table.size(); }

  /// Where this table's keys start among those of all tables.
  [[nodiscard]] LANEWISE_INLINE std::size_t offset() const { return table.offset(); }

  /// The number of keys below `query`.
  template <detail::number Query>
  [[nodiscard]] LANEWISE_INLINE std::size_t lower_bound(Query query) const {
    return detail::look_up(detail::bound_lookup<key>{false}, table, detail::widen(query)).position;
  }

  /// The number of keys at or below `query`.
  template <detail::number Query>
  [[nodiscard]] LANEWISE_INLINE std::size_t upper_bound(Query query) const {
    return detail::look_up(detail::bound_lookup<key>{true}, table, detail::widen(query)).position;
  }

  /// The position of the key that matches `query`, or -1.
  template <detail::number Query>
  [[nodiscard]] LANEWISE_INLINE std::int64_t asof(Query query,
                                                  const asof_options& options = {}) const {
    const auto match = detail::look_up(detail::asof_lookup<key, detail::wide_t<Query>>(options),
                                       table, detail::widen(query))
                           .position;
    return options.global_positions && match >= 0 ? match + static_cast<std::int64_t>(offset())
                                                  : match;
  }

  /// An interval from 0 to size() - 2 and a fraction from 0 to 1, such that blending the values at
  /// the interval's two ends interpolates linearly, and gives the end values outside the table.
  /// Both are 0 for a table of one key. Otherwise the fraction is NaN for a NaN query or an empty
  /// table.
  template <detail::number Query>
  [[nodiscard]] LANEWISE_INLINE auto locate(Query query) const {
    return detail::look_up(detail::interval_lookup<key>{}, table, detail::widen(query));
  }

  // Not for users.
  using key = detail::wide_t<Key>;
  Table table;
};

/// A whole `sorted_index`. Used directly, it is the view of its first table.
template <class Key>
struct index_view : table_view<Key> {
  [[nodiscard]] LANEWISE_INLINE std::size_t table_count() const { return storage.layout.count(); }

  /// The view of one table. An id out of range gives an empty table.
  LANEWISE_INLINE table_view<Key> operator[](std::size_t table_id) const {
    return {storage[table_id]};
  }

  // Not for users.
  detail::index_storage<detail::word_t<Key>> storage;
};

}  // namespace lanewise
