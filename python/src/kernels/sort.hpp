// Sorts, for keys of a `widened` type. Items outside every segment stay where they are.
#pragma once

#include "kernels/items.hpp"
#include "lanewise/sort/options.hpp"

namespace lanewise::python::kernels {

template <class Executor>
void sort(const Executor& on, items keys, const segments& layout, sort_options options, items out);

// `positions` are int32 or int64.
template <class Executor>
void argsort(const Executor& on, items keys, const segments& layout, argsort_options options,
             items positions);

// `values` are words of 4 or 8 bytes.
template <class Executor>
void sort_by_key(const Executor& on, items keys, items values, const segments& layout,
                 sort_options options, items keys_out, items values_out);

}  // namespace lanewise::python::kernels
