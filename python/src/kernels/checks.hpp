// Checks of values. Each throws std::invalid_argument, and on the GPU waits for the stream.
#pragma once

#include "kernels/items.hpp"

namespace lanewise::python::kernels {

// That each of the int32 or int64 `indices` lies in [0, limit).
template <class Executor>
void check_indices(const Executor& on, const char* name, items indices, size_t limit);

// That the segments lie in order within `item_count` items, and with `must_cover` leave out none.
template <class Executor>
void check_offsets(const Executor& on, const char* name, const segments& given, size_t item_count,
                   bool must_cover);

}  // namespace lanewise::python::kernels
