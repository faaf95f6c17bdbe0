// Reading DLPack's description of an array.
#pragma once

#include <nanobind/ndarray.h>

#include "arrays/array.hpp"

namespace lanewise::python {

nb::dlpack::dtype to_dlpack(element type);

void describe(array& given, const nb::dlpack::dltensor& tensor);

// Describes the capsule that `__dlpack__` returned, and holds it.
void describe_capsule(array& given, nb::object capsule);

// Throws a TypeError that gives the library's own reason for not exporting `given`.
[[noreturn]] void refuse_export(const array& given, const nb::python_error& reason);

}  // namespace lanewise::python
