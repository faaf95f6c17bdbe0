#include "arrays/library.hpp"

#include <string_view>

#include "arrays/gil.hpp"
#include "arrays/numpy.hpp"

namespace lanewise::python {
namespace {

struct framework {
  const char* module;
  const char* array_class;
  const library* (*make)(nb::handle module);
  const library* made = nullptr;       // never freed, since Python may be gone by then
  PyTypeObject* known_type = nullptr;  // likewise held

  const library& get() {
    if (made == nullptr) made = make(nb::module_::import_(module));
    return *made;
  }
};

framework frameworks[] = {{"torch", "Tensor", make_torch_library},
                          {"cupy", "ndarray", make_cupy_library},
                          {"jax", "Array", make_jax_library}};

const library& library_of(nb::handle value) {
  for (const framework& each : frameworks) {
    if (Py_TYPE(value.ptr()) == each.known_type) return *each.made;
  }
  if (is_numpy_or_scalar(value)) return numpy_library();
  for (framework& each : frameworks) {
    const nb::handle module = PyDict_GetItemString(PyImport_GetModuleDict(), each.module);
    // A module that is still being imported may lack the class, and then has no arrays yet.
    if (!module.is_valid() || !nb::hasattr(module, each.array_class)) continue;
    if (!nb::isinstance(value, module.attr(each.array_class))) continue;
    const library& found = each.get();
    each.known_type = reinterpret_cast<PyTypeObject*>(value.type().inc_ref().ptr());
    return found;
  }
  return numpy_library();
}

// PyTorch's CPU allocator raises a plain RuntimeError, so only the message tells.
bool is_out_of_memory(const nb::python_error& error) {
  if (error.matches(PyExc_MemoryError)) return true;
  const nb::str message(error.value());
  return std::string_view(message.c_str()).find(" memory") != std::string_view::npos;
}

}  // namespace

const library& library_named(std::string_view module) {
  for (framework& each : frameworks) {
    if (module == each.module) return each.get();
  }
  return numpy_library();
}

array view_of(const char* name, nb::handle value) {
  return view_of(name, value, library_of(value));
}

array view_of(const char* name, nb::handle value, const library& home) {
  array given;
  given.name = name;
  given.source = nb::borrow(value);
  given.home = &home;
  home.view(given);
  return given;
}

array new_array(const library& home, const dtype& type, const axes& shape, int device) {
  nb::object made;
  try {
    made = home.allocate(type, shape, device);
  } catch (const nb::python_error& error) {
    if (is_out_of_memory(error)) throw std::bad_alloc();
    throw;
  }
  return made.is_valid() ? view_of("the result", made, home) : array();
}

allocator library::scratch_from_arrays(int device, bool serves_graphs) const {
  const auto allocate = [this, device](size_t bytes) -> block {
    const with_gil gil;
    array made = new_array(*this, element::uint8, {static_cast<int64_t>(bytes)}, device);
    return {made.data, [source = made.source.release()](void* /*memory*/) {
              const with_gil gil_again;
              source.dec_ref();
            }};
  };
  return {allocate, serves_graphs};
}

nb::object helper(const char* module, const char* function) {
  return nb::module_::import_(module).attr(function);
}

}  // namespace lanewise::python
