// NumPy, through its C API: unlike DLPack that has times and structs, and costs nanoseconds.
#include "arrays/numpy.hpp"

#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#define NPY_TARGET_VERSION NPY_2_0_API_VERSION
#include <numpy/arrayobject.h>

#include <string_view>

#include "arrays/library.hpp"

namespace lanewise::python {
namespace {

// In the order of `element`. NumPy itself has no bfloat16.
constexpr int type_numbers[] = {NPY_BOOL,    NPY_UINT8,     NPY_UINT16,    NPY_UINT32,
                                NPY_UINT64,  NPY_INT8,      NPY_INT16,     NPY_INT32,
                                NPY_INT64,   NPY_FLOAT16,   NPY_NOTYPE,    NPY_FLOAT32,
                                NPY_FLOAT64, NPY_COMPLEX64, NPY_COMPLEX128};
static_assert(std::size(type_numbers) == static_cast<size_t>(element::time));

nb::object checked(void* object) {
  if (object == nullptr) throw nb::python_error();
  return nb::steal(static_cast<PyObject*>(object));
}

PyArrayObject* as_ndarray(nb::handle object) {
  return reinterpret_cast<PyArrayObject*>(object.ptr());
}

bool is_scalar(nb::handle value) {
  return PyLong_Check(value.ptr()) || PyFloat_Check(value.ptr()) ||
         PyArray_IsScalar(value.ptr(), Generic);
}

dtype dtype_from_numpy(const char* name, PyArray_Descr* descr) {
  int number = descr->type_num;
  if (number == NPY_LONGLONG) number = NPY_INT64;
  if (number == NPY_ULONGLONG) number = NPY_UINT64;
  if (const int* found = std::ranges::find(type_numbers, number); found != std::end(type_numbers)) {
    return static_cast<element>(found - type_numbers);
  }
  if (std::string_view(descr->typeobj->tp_name).ends_with("bfloat16")) return element::bfloat16;
  dtype type(PyDataType_ISDATETIME(descr) ? element::time : element::opaque,
             PyDataType_ELSIZE(descr), nb::borrow(reinterpret_cast<PyObject*>(descr)));
  if (PyDataType_REFCHK(descr)) {
    wrong_type(name, " has dtype ", type.name(), ", expected one that holds no Python objects");
  }
  return type;
}

// `data` may be null, for new memory. Steals `descr`.
nb::object new_ndarray(nb::object descr, const axes& shape, const int64_t* strides, void* data) {
  return checked(PyArray_NewFromDescr(&PyArray_Type,
                                      reinterpret_cast<PyArray_Descr*>(descr.release().ptr()),
                                      shape.size(), shape.begin(), strides, data, 0, nullptr));
}

class numpy final : public library {
 public:
  [[nodiscard]] const char* name() const override { return "numpy"; }

  void view(array& given) const override {
    nb::object plain = given.source;
    if (!PyArray_CheckExact(plain.ptr())) {
      given.is_literal = is_scalar(plain) || PyList_Check(plain.ptr()) ||
                         PyTuple_Check(plain.ptr()) || PyRange_Check(plain.ptr());
      plain = is_scalar(plain) ? checked(PyArray_FROM_O(plain.ptr()))
                               : helper("lanewise._coerce", "as_numpy")(given.name, plain);
    }
    given.is_writable = PyArray_Check(given.source.ptr()) && PyArray_ISWRITEABLE(as_ndarray(plain));
    if (PyArray_ISBYTESWAPPED(as_ndarray(plain))) {
      plain = plain.attr("astype")(plain.attr("dtype").attr("newbyteorder")("="));
      given.is_writable = false;
    }
    PyArrayObject* items = as_ndarray(plain);
    given.type = dtype_from_numpy(given.name, PyArray_DESCR(items));
    given.set_memory(PyArray_DATA(items), PyArray_NDIM(items), PyArray_DIMS(items),
                     PyArray_STRIDES(items));
    given.owner = std::move(plain);
  }

  [[nodiscard]] nb::object allocate(const dtype& type, const axes& shape,
                                    int /*device*/) const override {
    return new_ndarray(numpy_dtype_of(type), shape, nullptr, nullptr);
  }
};

}  // namespace

void import_numpy() {
  if (PyArray_ImportNumPyAPI() < 0) throw nb::python_error();
}

const library& numpy_library() {
  static const numpy instance;
  return instance;
}

bool is_numpy_or_scalar(nb::handle value) { return PyArray_Check(value.ptr()) || is_scalar(value); }

nb::object numpy_dtype_of(const dtype& type) {
  if (type.numpy.is_valid()) return type.numpy;
  if (type.kind == element::bfloat16)
    return helper("numpy", "dtype")(helper("ml_dtypes", "bfloat16"));
  return checked(PyArray_DescrFromType(type_numbers[static_cast<int>(type.kind)]));
}

nb::object scalar_if_0d(nb::object result) {
  if (!PyArray_CheckExact(result.ptr())) return result;
  return checked(PyArray_Return(as_ndarray(result.release())));
}

bool share_memory(const array& a, const array& b) {
  const auto as_bytes = [](const array& given) {
    return new_ndarray(numpy_dtype_of(element::uint8),
                       given.shape + axes{static_cast<int64_t>(given.type.bytes)},
                       (given.strides + axes{1}).begin(), given.data);
  };
  return nb::cast<bool>(helper("numpy", "shares_memory")(as_bytes(a), as_bytes(b)));
}

}  // namespace lanewise::python
