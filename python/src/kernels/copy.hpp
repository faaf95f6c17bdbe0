// What brings any array into a form that the other kernels take, and back.
#pragma once

#include "kernels/axes.hpp"

namespace lanewise::python::kernels {

enum class toward : std::uint8_t { dense, strided };

// Copies between an array and the same items in row-major order at `dense`.
template <class Executor>
void copy(const Executor& on, const strided& array, void* dense, toward side);

// Converts a number to any type of 32 or 64 bits, or from its `widened` type back, rounding to the
// nearest. Times become int64 in the order of keys, so NaT is the largest.
template <class Executor>
void convert(const Executor& on, items from, items to);

// Sets the int64 `out[i]` to `first + i`.
template <class Executor>
void count_from(const Executor& on, int64_t first, items out);

// The int64 at `address`. Waits for the stream.
template <class Executor>
int64_t fetch(const Executor& on, const void* address);

}  // namespace lanewise::python::kernels
