// Whether an `out` can be written without spoiling itself or an input.
#pragma once

#include "arrays/array.hpp"

namespace lanewise::python {

// Also true for a few views, which only `as_strided` makes, whose axes interleave without meeting.
bool overlaps_itself(const array& out);

// These refuse an overlap. Either array may be absent.
void require_apart(const array& out, const array& input);
void require_apart_or_same(const array& out, const array& input);

template <class... Arrays>
void require_apart(const array& out, const array& first, const Arrays&... rest) {
  require_apart(out, first);
  require_apart(out, rest...);
}

}  // namespace lanewise::python
