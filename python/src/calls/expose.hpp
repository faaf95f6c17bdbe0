// Adding a function to the module. The package's Python files give each its signature and its
// documentation, and pass every argument by position.
#pragma once

#include "arrays/errors.hpp"

namespace lanewise::python {

template <class... Arguments>
void expose(nb::module_& module, const char* name, nb::object (*function)(Arguments...)) {
  const auto named = [name, function](Arguments... arguments) {
    try {
      return function(arguments...);
    } catch (...) {
      raise_from_call(name);
    }
  };
  module.def(name, named, (void(sizeof(Arguments)), nb::arg().none())...);
}

void expose_index(nb::module_& module);
void expose_search(nb::module_& module);
void expose_sort(nb::module_& module);
void expose_partition(nb::module_& module);
void expose_permute(nb::module_& module);
void expose_outer(nb::module_& module);
void expose_outer_reduce(nb::module_& module);

}  // namespace lanewise::python
