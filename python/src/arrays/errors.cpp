#include "arrays/errors.hpp"

namespace lanewise::python {

nb::object to_tuple(const axes& shape) {
  nb::object tuple = nb::steal(PyTuple_New(shape.size()));
  if (!tuple.is_valid()) throw nb::python_error();
  for (int axis = 0; axis < shape.size(); ++axis) {
    PyTuple_SET_ITEM(tuple.ptr(), axis, nb::int_(shape[axis]).release().ptr());
  }
  return tuple;
}

std::string to_text(const axes& shape) { return to_text(to_tuple(shape)); }

// A `repr` may hold what UTF-8 cannot.
std::string to_text(nb::handle value) {
  const nb::object text = nb::steal(PyObject_ASCII(value.ptr()));
  if (!text.is_valid()) throw nb::python_error();
  return nb::str(text).c_str();
}

std::string_view without_call(std::string_view message) {
  return message.starts_with("lanewise::") ? message.substr(message.find(": ") + 2) : message;
}

void raise_from_call(const char* call) {
  const auto set_error = [&](PyObject* type, std::string_view message) {
    PyErr_SetString(type, join("lanewise.", call, ": ", without_call(message)).c_str());
  };
  try {
    throw;
  } catch (const nb::python_error& error) {
    for (PyObject* type : {PyExc_TypeError, PyExc_ValueError, PyExc_MemoryError}) {
      if (error.matches(type)) set_error(type, nb::str(error.value()).c_str());
    }
    if (PyErr_Occurred() == nullptr) throw;
  } catch (const nb::builtin_exception& error) {
    set_error(PyExc_TypeError, error.what());
  } catch (const std::invalid_argument& error) {
    set_error(PyExc_ValueError, error.what());
  } catch (const std::out_of_range& error) {
    set_error(PyExc_IndexError, error.what());
  } catch (const std::bad_alloc&) {
    set_error(PyExc_MemoryError, "out of memory for the result or the scratch");
  }
  throw nb::python_error();
}

}  // namespace lanewise::python
