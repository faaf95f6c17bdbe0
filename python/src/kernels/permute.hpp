// Moving rows of `width` words by int32 or int64 indices.
#pragma once

#include "kernels/items.hpp"

namespace lanewise::python::kernels {

// Every word of a row whose index is out of range is `fill`.
template <class Executor>
void gather(const Executor& on, items words, size_t width, items indices, const item_bits& fill,
            items out);

// Where indices repeat, each word of the row may come from another of them.
template <class Executor>
void scatter(const Executor& on, items words, size_t width, items indices, items out);

}  // namespace lanewise::python::kernels
