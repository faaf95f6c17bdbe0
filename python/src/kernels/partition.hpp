// Partitions of words, under a mask of bytes. Counts, orders and offsets are int64.
#pragma once

#include "kernels/items.hpp"

namespace lanewise::python::kernels {

template <class Executor>
void stable_partition(const Executor& on, items words, items mask, items out, items count);

template <class Executor>
void select(const Executor& on, items words, items mask, items out);

// The number of bytes that are not 0. On the GPU this waits for the stream.
size_t count_selected(const cpu& on, items mask);
size_t count_selected(const gpu& on, items mask);

// `buckets` are int32 or int64.
template <class Executor>
void partition_by(const Executor& on, items buckets, items order, items offsets);

}  // namespace lanewise::python::kernels
