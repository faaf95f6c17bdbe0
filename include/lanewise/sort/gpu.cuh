// Sorting on the GPU: picks the tier for the rows' length.
#pragma once

#include "lanewise/sort/long_rows.cuh"
#include "lanewise/sort/short_rows.cuh"

namespace lanewise::detail {

template <class Keys, class Key, class Output>
void sort_rows(const gpu& on, const Keys& keys, const row_layout& layout, sort_order<Key> order,
               const Output& out) {
  if (layout.length > warp_tiling::slots) return sort_long_rows(on, keys, layout, order, out);
  const warp_tiling tiling(layout.length);
  const size_t blocks = divide_up(keys.size(), size_t{tiling.items()} * tiling.warps_per_block);
  launch(on, sort_short_rows<Keys, Output>, {blocks, tiling.threads}, keys, tiling, order, out);
}

}  // namespace lanewise::detail
