// Segments and positions, as several calls need them.
#pragma once

#include "arrays/call.hpp"
#include "kernels/checks.hpp"
#include "kernels/copy.hpp"

namespace lanewise::python {

// The segments into which `offsets` divide `divided`.
inline segments read_segments(call& in, const array& offsets, const array& divided,
                              bool must_cover = false) {
  offsets.require_ndim(1, 1);
  if (offsets.size() == 0)
    wrong_value(offsets.name, " is empty, expected one more than the segments");
  if (divided.ndim() != 1) {
    wrong_value(divided.name, " has shape ", to_text(divided.shape), ", expected one axis for ",
                offsets.name);
  }
  const items starts = in.input(offsets, element::int64);
  const segments layout{starts.count - 1, divided.size(), starts.as<const int64_t>().data()};
  if (in.device() == host || in.checks()) {
    in.run([&](const auto& on) {
      kernels::check_offsets(on, offsets.name, layout, divided.size(), must_cover);
    });
  }
  return layout;
}

// The last axis of `shape` as rows.
inline segments rows_of(const axes& shape) {
  return {shape.before(shape.size() - 1).product(), static_cast<size_t>(shape.back())};
}

// 0, 1, 2 and so on, as int64.
inline items count_up(call& in, size_t count) {
  const items positions = in.scratch(element::int64, count);
  in.run([&](const auto& on) { kernels::count_from(on, 0, positions); });
  return positions;
}

}  // namespace lanewise::python
