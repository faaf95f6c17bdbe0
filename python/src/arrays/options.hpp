// Arguments that are not arrays. nanobind's own conversions would not name the one that is wrong.
#pragma once

#include <initializer_list>
#include <variant>

#include "arrays/array.hpp"

namespace lanewise::python {

bool read_flag(const char* name, nb::handle value);
int64_t read_integer(const char* name, nb::handle value);

// From 0, also where `value` counts from the end.
int read_axis(nb::handle value, int ndim);

// The place of `value` among the `words`.
int read_word(const char* name, nb::handle value, std::initializer_list<const char*> words);

// For an enumeration whose values are in the order of the `words`.
template <class Enum>
Enum read_choice(const char* name, nb::handle value, std::initializer_list<const char*> words) {
  return static_cast<Enum>(read_word(name, value, words));
}

// Exact, but for an integer beyond 64 bits.
using any_number = std::variant<int64_t, uint64_t, double>;
any_number read_number(const char* name, nb::handle value);

// The type of positions up to `largest`: as `index_dtype` says, else as `out` is, else int64.
element read_index_type(nb::handle index_dtype, const array& out, size_t largest);

// `value`, which NumPy can read, as a host array of `type`. Only a float may be rounded. Where
// `type` is bfloat16, which NumPy lacks, the array is of float32.
array read_as(const char* name, nb::handle value, const dtype& type);

}  // namespace lanewise::python
