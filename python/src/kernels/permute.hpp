// Moving rows of `width` words by int32 or int64 indices.
#pragma once

#include "kernels/items.hpp"

namespace lanewise::python::kernels {

// Every word of a row whose index is out of range is `fill`.
template <class Executor>
void gather(const Executor& on, items words, size_t width, items indices, const item_bits& fill,
            items out);

// Where indices repeat, one row wins whole. Unless `width` is 1, that takes `owners`: scratch of an
// int64 for each row of `out`.
template <class Executor>
void scatter(const Executor& on, items words, size_t width, items indices, items owners, items out);

}  // namespace lanewise::python::kernels
