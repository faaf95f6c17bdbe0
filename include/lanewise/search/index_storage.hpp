// A built index, as kernels see it: pointers into memory that someone else owns.
#pragma once

#include "lanewise/core/footprint.hpp"
#include "lanewise/core/segment_layouts.hpp"
#include "lanewise/search/table_forms.hpp"

namespace lanewise::detail {

// One table of an index, of any form.
template <class Word>
struct indexed_table : bare_table<Word> {
  // Cells are used unless they crowd more than one key in this many.
  static constexpr std::uint32_t crowding_limit = 8;

  const char* parts;
  model_header<Word> header;

  [[nodiscard]] LANEWISE_INLINE index_layout<Word> layout() const {
    return index_layout<Word>(this->count);
  }

  template <class T>
  [[nodiscard]] LANEWISE_INLINE const T* part(size_t at) const {
    return reinterpret_cast<const T*>(parts + at);
  }

  [[nodiscard]] LANEWISE_INLINE bool by_knots() const {
    return header.crowded_keys > this->count / crowding_limit;
  }

  LANEWISE_INLINE void open() {
    if (has_model(this->count)) header = *part<model_header<Word>>(0);
  }

  template <class Rank>
  [[nodiscard]] LANEWISE_INLINE bucket_model<Word, Rank> model() const {
    const auto where = layout();
    return {header,
            by_knots(),
            where.pieces(),
            where.buckets() >> where.knot_levels(),
            part<cell<Rank>>(where.cells_at),
            part<Word>(where.knot_tree_at()),
            part<knot_piece<Word>>(where.pieces_at())};
  }

  [[nodiscard]] LANEWISE_INLINE compact_table<Word> as_compact() const {
    return {*this, model<std::uint16_t>(), part<std::uint16_t>(layout().directory_at())};
  }

  [[nodiscard]] LANEWISE_INLINE vast_table<Word> as_vast() const {
    return {*this, part<Word>(layout().pyramid_at())};
  }

  [[nodiscard]] LANEWISE_INLINE sector_table<Word> as_sectors() const {
    return {as_vast(), model<std::uint32_t>(), part<sector<Word>>(layout().directory_at())};
  }

  // Calls `use` with this table as the type of its form.
  template <class Use>
  LANEWISE_INLINE void in_its_form(const Use& use) const {
    switch (form_of(this->count)) {
      case table_form::bare: return use(static_cast<const bare_table<Word>&>(*this));
      case table_form::compact: return use(as_compact());
      case table_form::sectors: return use(as_sectors());
      case table_form::vast: return use(as_vast());
    }
  }

  // Tables of unlike form cannot be searched in lockstep.
  template <int Count, class TableOf>
  LANEWISE_INLINE static void find(const TableOf& table_of, const Word (&bounds)[Count],
                                   sides wanted, bracket<Word> (&found)[Count]) {
    for (int j = 0; j < Count; ++j) {
      table_of(j).in_its_form([&](const auto& table) {
        bracket<Word> one[1];
        table.template find<1>(always{table}, {bounds[j]}, wanted, one);
        found[j] = one[0];
      });
    }
  }
};

// The index's own copy of the caller's segments: rows where `offsets` is null.
struct stored_layout {
  const size_t* offsets;
  row_layout rows;  // beside offsets: their count, and a bound on their lengths

  [[nodiscard]] LANEWISE_INLINE size_t count() const { return rows.count(); }
  [[nodiscard]] LANEWISE_INLINE size_t longest() const { return rows.longest(); }

  LANEWISE_INLINE extent operator[](size_t id) const {
    return offsets == nullptr ? rows[id] : extent{offsets[id], offsets[id + 1] - offsets[id]};
  }

  [[nodiscard]] LANEWISE_INLINE size_t segment_of(size_t position) const {
    if (offsets == nullptr) return rows.segment_of(position);
    return partition_point(size_t{0}, count(),
                           [&](size_t id) { return offsets[id + 1] <= position; });
  }
};

template <class Word>
struct index_storage {
  Word* words;
  size_t word_count;
  stored_layout layout;
  char* parts;
  size_t part_bytes_per_key;
  model_kind known_model = model_kind::either;  // what the host has seen of the first table

  [[nodiscard]] size_t key_count() const { return word_count; }

  // A table whose header has not been read. An id out of range gives an empty table.
  [[nodiscard]] LANEWISE_INLINE indexed_table<Word> unopened(size_t id) const {
    const extent place = id < layout.count() ? layout[id] : extent{0, 0};
    const size_t at = round_up(place.begin * part_bytes_per_key, index_layout<Word>::alignment);
    return {{words + place.begin, place.begin, place.size}, parts + at, {}};
  }

  LANEWISE_INLINE indexed_table<Word> operator[](size_t id) const {
    indexed_table<Word> table = unopened(id);
    table.open();
    return table;
  }

  // `(*this)[0]` of an index of one whole array. A kernel needs no registers for its pointers.
  [[nodiscard]] LANEWISE_INLINE indexed_table<Word> lone() const {
    indexed_table<Word> table{{words, 0, word_count}, parts, {}};
    table.open();
    return table;
  }

  void visit(auto& visitor) const {
    visitor.touch(footprint{words, 1, 1, greater(word_count, 1), 1, 1});
  }
};

}  // namespace lanewise::detail
