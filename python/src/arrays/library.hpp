// The libraries whose arrays the calls take and return. None is imported before its arrays are met.
#pragma once

#include <string_view>

#include "arrays/array.hpp"
#include "kernels/gpu_queue.hpp"

namespace lanewise::python {

class library {
 public:
  // That of its module.
  [[nodiscard]] virtual const char* name() const = 0;

  // Describes `given.source` in the rest of `given`.
  virtual void view(array& given) const = 0;

  // A new, uninitialised, row-major array. Null where the library lets no one write to its arrays:
  // it then gets finished memory through `adopt`.
  [[nodiscard]] virtual nb::object allocate(const dtype& type, const axes& shape,
                                            int device) const = 0;
  [[nodiscard]] virtual nb::object adopt(const array& made) const { return made.source; }

  // The stream on which the library would now queue its own work.
  [[nodiscard]] virtual void* stream(int /*device*/) const { return nullptr; }
  [[nodiscard]] virtual allocator scratch(int /*device*/) const { return {}; }

  // Whether a result computed from this array would have to carry a gradient.
  [[nodiscard]] virtual bool needs_gradient(const array& /*given*/) const { return false; }
  virtual void note_write(const array& /*out*/) const {}

 protected:
  ~library() = default;

  // Scratch as arrays of bytes from `allocate`. It may be called without the GIL.
  [[nodiscard]] allocator scratch_from_arrays(int device, bool serves_graphs) const;
};

const library& numpy_library();
const library* make_torch_library(nb::handle module);
const library* make_cupy_library(nb::handle module);
const library* make_jax_library(nb::handle module);

// Imports it.
const library& library_named(std::string_view module);

// Any argument as an array. What belongs to no other library becomes NumPy's.
array view_of(const char* name, nb::handle value);
array view_of(const char* name, nb::handle value, const library& home);

// Like `allocate`, but running out of memory throws std::bad_alloc whatever the library.
array new_array(const library& home, const dtype& type, const axes& shape, int device);

// A function of one of the package's own Python modules.
nb::object helper(const char* module, const char* function);

}  // namespace lanewise::python
