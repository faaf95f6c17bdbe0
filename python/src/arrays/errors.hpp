// How a call refuses its arguments. Messages start with the argument's name; the call's own name
// is put before them on the way out.
#pragma once

#include <nanobind/nanobind.h>

#include <stdexcept>
#include <string>
#include <string_view>

#include "kernels/axes.hpp"
#include "lanewise/core/error.hpp"

namespace lanewise::python {

namespace nb = nanobind;

nb::object to_tuple(const axes& shape);

// As Python prints it.
std::string to_text(const axes& shape);
std::string to_text(nb::handle value);

template <class... Parts>
std::string join(const Parts&... parts) {
  std::string text;
  (detail::append(text, parts), ...);
  return text;
}

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void wrong_type(const Parts&... parts) {
  throw nb::type_error(join(parts...).c_str());
}

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void wrong_value(const Parts&... parts) {
  throw std::invalid_argument(join(parts...));
}

// The library's own messages start with the name of a C++ call.
std::string_view without_call(std::string_view message);

// Raises the exception that is being handled in Python, as from `lanewise.<call>`.
[[noreturn]] void raise_from_call(const char* call);

}  // namespace lanewise::python
