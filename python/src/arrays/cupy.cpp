// CuPy, through its Python methods, which are fast.
#include "arrays/dlpack.hpp"
#include "arrays/library.hpp"
#include "arrays/numpy.hpp"

namespace lanewise::python {
namespace {

class cupy final : public library {
 public:
  explicit cupy(nb::handle module) : ndarray_(module.attr("ndarray")), cuda_(module.attr("cuda")) {}

  [[nodiscard]] const char* name() const override { return "cupy"; }

  void view(array& given) const override {
    try {
      // Our work goes on CuPy's own stream, so -1 asks for no synchronisation.
      describe_capsule(given, given.source.attr("__dlpack__")(nb::arg("stream") = -1));
    } catch (const nb::python_error& error) {
      refuse_export(given, error);
    }
    given.is_writable = true;
    if (given.is_dense()) return;
    // The export divides the strides by the item's size, which loses those that are no multiple.
    const nb::object strides = given.source.attr("strides");
    for (int axis = 0; axis < given.ndim(); ++axis) {
      given.strides[axis] = nb::cast<int64_t>(strides[axis]);
    }
  }

  // CuPy allocates on the thread's current device, which the call has set.
  [[nodiscard]] nb::object allocate(const dtype& type, const axes& shape,
                                    int /*device*/) const override {
    return ndarray_(to_tuple(shape), numpy_dtype_of(type));
  }

  [[nodiscard]] void* stream(int device) const override {
    return PyLong_AsVoidPtr(nb::object(cuda_.attr("get_current_stream")(device).attr("ptr")).ptr());
  }

  [[nodiscard]] allocator scratch(int device) const override {
    return scratch_from_arrays(device, false);
  }

 private:
  nb::object ndarray_;
  nb::object cuda_;
};

}  // namespace

const library* make_cupy_library(nb::handle module) { return new cupy(module); }

}  // namespace lanewise::python
