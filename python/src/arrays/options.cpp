#include "arrays/options.hpp"

#include <utility>

#include "arrays/library.hpp"
#include "arrays/numpy.hpp"
#include "kernels/copy.hpp"
#include "lanewise/cpu/executor.hpp"

namespace lanewise::python {
namespace {

template <class Number>
Number converted(const array& scalar, element type) {
  Number number{};
  item_bits aligned{};
  std::copy_n(scalar.data, scalar.type.bytes, aligned.bytes);
  kernels::convert(cpu{}, {&aligned, 1, scalar.type.kind}, {&number, 1, type});
  return number;
}

// Asking Python takes as long as a small call, so the last answer is kept.
bool is_int32(nb::handle index_dtype) {
  static nb::handle last;
  static bool answer = false;
  if (!index_dtype.is(last)) {
    answer = nb::cast<bool>(helper("lanewise._coerce", "is_int32")(index_dtype));
    std::exchange(last, index_dtype.inc_ref()).dec_ref();
  }
  return answer;
}

}  // namespace

bool read_flag(const char* name, nb::handle value) {
  if (PyBool_Check(value.ptr())) return value.ptr() == Py_True;
  if (!is_numpy_or_scalar(value)) wrong_type(name, " is ", to_text(value), ", expected a bool");
  return static_cast<bool>(nb::bool_(value));
}

int64_t read_integer(const char* name, nb::handle value) {
  const Py_ssize_t number = PyNumber_AsSsize_t(value.ptr(), nullptr);  // clips what is too large
  if (number == -1 && PyErr_Occurred() != nullptr) {
    PyErr_Clear();
    wrong_type(name, " is ", to_text(value), ", expected an integer");
  }
  return number;
}

int read_axis(nb::handle value, int ndim) {
  const int64_t axis = read_integer("axis", value);
  if (axis < -ndim || axis >= ndim) {
    wrong_value("axis is ", axis, ", which an array of ", ndim, ndim == 1 ? " axis" : " axes",
                " does not have");
  }
  return static_cast<int>(axis < 0 ? axis + ndim : axis);
}

int read_word(const char* name, nb::handle value, std::initializer_list<const char*> words) {
  for (const char* const& word : words) {
    if (PyUnicode_Check(value.ptr()) && PyUnicode_CompareWithASCIIString(value.ptr(), word) == 0) {
      return static_cast<int>(&word - words.begin());
    }
  }
  std::string listed;
  for (const char* word : words) listed += join(listed.empty() ? "'" : ", '", word, "'");
  wrong_value(name, " is ", to_text(value), ", expected one of ", listed);
}

any_number read_number(const char* name, nb::handle value) {
  if (PyLong_Check(value.ptr())) {
    if (int64_t number = 0; nb::try_cast(value, number)) return number;
    if (uint64_t number = 0; nb::try_cast(value, number)) return number;
    if (double number = 0; nb::try_cast(value, number)) return number;
  }
  const array scalar = view_of(name, value, numpy_library());
  if (!is_number(scalar.type.kind) || scalar.ndim() != 0) {
    wrong_type(name, " is ", to_text(value), ", expected a number");
  }
  if (is_float(scalar.type.kind)) return converted<double>(scalar, element::float64);
  if (is_unsigned(scalar.type.kind)) return converted<uint64_t>(scalar, element::uint64);
  return converted<int64_t>(scalar, element::int64);
}

element read_index_type(nb::handle index_dtype, const array& out, size_t largest) {
  const bool is_narrow =
      index_dtype.is_none() ? out && out.type.kind == element::int32 : is_int32(index_dtype);
  if (is_narrow && largest > INT32_MAX) {
    wrong_value("index_dtype is int32, expected room for positions up to ", largest);
  }
  return is_narrow ? element::int32 : element::int64;
}

array read_as(const char* name, nb::handle value, const dtype& type) {
  const nb::object numpy_type =
      numpy_dtype_of(type.kind == element::bfloat16 ? element::float32 : type);
  return view_of(name, helper("lanewise._coerce", "as_dtype")(name, value, numpy_type));
}

}  // namespace lanewise::python
