#include "kernels/search_forms.hpp"

namespace lanewise::python::kernels {
namespace {

// Serves both widths with one kernel, where the search costs far more than this branch.
struct store_position {
  void* positions;
  bool are_wide;

  LANEWISE_INLINE void operator()(int64_t i, int64_t position) const {
    if (are_wide) {
      static_cast<int64_t*>(positions)[i] = position;
    } else {
      static_cast<int32_t*>(positions)[i] = static_cast<int32_t>(position);
    }
  }
};

}  // namespace

template <class Executor>
void bounds(const Executor& on, const tables& table, const queries& sought, bool upper,
            search_options options, items positions) {
  const auto into = [&](auto out) {
    return [&, out](const auto& keys, const auto& values) {
      if (upper) return upper_bound(on, keys, values, out, options);
      lower_bound(on, keys, values, out, options);
    };
  };
  const auto search = into(sink(store_position{positions.data, positions.type == element::int64}));

  with_key_and_query(table, sought, [&]<class Key, class Query>(Key, Query) {
    if constexpr (!std::is_same_v<Key, Query>) {
      search_any<Key, Query>(table, sought, search);
    } else if (is_lone(table, sought)) {
      with_index(positions.type, [&]<class Index>(Index) {
        search_lone<Key, Query>(table, sought, into(positions.as<Index>()));
      });
    } else if (sought.ids.data == nullptr && table.layout.offsets == nullptr &&
               table.index == nullptr) {
      const size_t count = table.layout.count;
      search(lanewise::tables(table.keys.as<const Key>(), rows(count, table.layout.length)),
             by_segment(sought.values.as<const Query>(), rows(count, sought.per_table)));
    } else {
      search_by_id<Key, Query>(table, sought, search);
    }
  });
}

template void bounds(const executor&, const tables&, const queries&, bool, search_options, items);

}  // namespace lanewise::python::kernels
