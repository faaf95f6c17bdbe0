// What the calls ask of NumPy beyond its being a `library`.
#pragma once

#include "arrays/array.hpp"

namespace lanewise::python {

void import_numpy();

bool is_numpy_or_scalar(nb::handle value);

nb::object numpy_dtype_of(const dtype& type);

// A NumPy array without axes as a scalar, which is how NumPy's functions return one. Anything else
// as it is.
nb::object scalar_if_0d(nb::object result);

// Whether the two have a byte in common. Their memory is not read, and may be a GPU's.
bool share_memory(const array& a, const array& b);

}  // namespace lanewise::python
