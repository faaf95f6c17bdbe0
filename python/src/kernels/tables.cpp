#include "kernels/search_forms.hpp"
#include "lanewise/validate.hpp"

namespace lanewise::python::kernels {
namespace {

// Calls `use(Key{}, table)`. Rows stay rows, so that an index of them stores no offsets.
template <class Use>
void with_plain_tables(const tables& table, const Use& use) {
  with_key(table.keys.type, [&]<class Key>(Key key) {
    const auto keys = table.keys.as<const Key>();
    if (!table.is_divided) return use(key, keys);
    with_segments(table.layout,
                  [&](const auto& layout) { use(key, lanewise::tables(keys, layout)); });
  });
}

template <class Key>
struct read_key {
  index_view<Key> view;
  Key* keys;

  LANEWISE_INLINE void operator()(size_t i) const {
    keys[i] = detail::key_of_tie_word<Key>(view.storage.words[i]);
  }
};

struct find_segments {
  detail::ragged_layout<detail::dense_array<const int64_t>> layout;
  int64_t* ids;

  LANEWISE_INLINE void operator()(size_t begin, size_t end) const {
    size_t segment = layout.segment_of(begin);
    ids[begin] = static_cast<int64_t>(segment);
    for (size_t i = begin + 1; i < end; ++i) {
      segment = layout.segment_of(i, segment);
      ids[i] = static_cast<int64_t>(segment);
    }
  }
};

template <class Label>
struct clamp_labels {
  const Label* labels;
  size_t spare_id;
  int64_t* ids;

  LANEWISE_INLINE void operator()(size_t i) const {
    ids[i] = static_cast<int64_t>(detail::lesser(static_cast<size_t>(labels[i]), spare_id));
  }
};

}  // namespace

template <class Executor>
built_index build_index(const Executor& on, const tables& table) {
  built_index built;
  with_plain_tables(table, [&]<class Key>(Key, const auto& plain) {
    const auto index = std::make_shared<const sorted_index<Key>>(on, plain);
    built = {index, index->bytes()};
  });
  return built;
}

template <class Executor>
tables read_index(const Executor& on, const tables& table, items keys) {
  tables plain{keys, table.layout, table.is_divided};
  with_key(keys.type, [&]<class Key>(Key) {
    const index_view<Key> view = index_of<Key>(table).view();
    detail::for_each(on, keys.count, read_key<Key>{view, keys.as<Key>().data()});
    plain.layout.offsets = reinterpret_cast<const int64_t*>(view.storage.layout.offsets);
  });
  return plain;
}

template <class Executor>
void check_sorted(const Executor& on, const tables& table) {
  with_plain_tables(table, [&](auto /*key*/, const auto& plain) { validate(on, plain); });
}

template <class Executor>
size_t first_falling_key(const Executor& on, const tables& table) {
  size_t position = 0;
  with_key(table.keys.type, [&]<class Key>(Key) {
    const auto given = lanewise::tables(table.keys.as<const Key>(), as_ragged(table.layout));
    const auto plain = detail::as_tables<Executor>("", given).tables;
    const detail::key_falls<decltype(plain.keys), decltype(plain.layout)> falls{plain};
    position = detail::find_first(on, detail::greater(table.keys.count, 1) - 1, falls) + 1;
  });
  return position;
}

template <class Executor>
void segment_ids(const Executor& on, const segments& given, items ids) {
  const auto layout = detail::as_layout<Executor>("", as_ragged(given), "queries", ids.count);
  for_each_run(on, ids.count, find_segments{layout, ids.as<int64_t>().data()});
}

template <class Executor>
void clamp_ids(const Executor& on, items labels, size_t spare_id, items ids) {
  with_index(labels.type, [&]<class Label>(Label) {
    const clamp_labels<Label> clamp{labels.as<Label>().data(), spare_id, ids.as<int64_t>().data()};
    detail::for_each(on, ids.count, clamp);
  });
}

template built_index build_index(const executor&, const tables&);
template tables read_index(const executor&, const tables&, items);
template void check_sorted(const executor&, const tables&);
template size_t first_falling_key(const executor&, const tables&);
template void segment_ids(const executor&, const segments&, items);
template void clamp_ids(const executor&, items, size_t, items);

}  // namespace lanewise::python::kernels
