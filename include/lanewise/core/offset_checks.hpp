// Checks of the values of offsets. They read the executor's memory, so on the GPU they wait.
#pragma once

#include <initializer_list>

#include "lanewise/core/error.hpp"
#include "lanewise/core/segment_layouts.hpp"

namespace lanewise::detail {

template <class Offsets>
struct offset_is_bad {
  ragged_layout<Offsets> layout;
  bool must_cover;

  LANEWISE_INLINE bool operator()(size_t i) const {
    const auto offset = static_cast<size_t>(layout.offsets[i]);  // a negative one becomes huge
    const size_t least = must_cover && i == layout.count() ? layout.items : 0;
    const size_t most = must_cover && i == 0 ? 0 : layout.items;
    return offset < least || offset > most || (i > 0 && offset < layout.offset(i - 1));
  }
};

// With `must_cover`, every item has to lie in a segment.
template <class Executor, class Layout>
void check_offsets(const Executor& on, const char* call, const char* name, const Layout& layout,
                   bool must_cover) {
  if constexpr (is_ragged<Layout>) {
    using is_bad = offset_is_bad<decltype(layout.offsets)>;
    const size_t bad = find_first(on, layout.count() + 1, is_bad{layout, must_cover});
    if (bad > layout.count()) return;
    refuse(call, "offset ", bad, " of ", name, " is out of place, expected offsets that never fall",
           must_cover ? " and run from 0 to " : " and lie within 0 to ", layout.items);
  }
}

template <class Layout>
struct segment_exceeds {
  Layout layout;
  size_t size;

  LANEWISE_INLINE bool operator()(size_t segment) const { return layout[segment].size > size; }
};

// Lowers the layout's bound on its segments to the largest value of the narrowest integer type that
// holds all their sizes.
template <class Executor, class Layout>
void tighten_size_bound(const Executor& on, Layout& layout) {
  if constexpr (is_ragged<Layout>) {
    for (const int bits : {7, 8, 15, 16, 31, 32}) {
      const size_t size = (size_t{1} << bits) - 1;
      if (size < layout.size_bound &&
          find_first(on, layout.count(), segment_exceeds<Layout>{layout, size}) == layout.count()) {
        layout.size_bound = size;
      }
    }
  }
}

}  // namespace lanewise::detail
