// How a call refuses its arguments.
#pragma once

#include <stdexcept>
#include <string>
#include <type_traits>

namespace lanewise::detail {

template <class Part>
void append(std::string& text, const Part& part) {
  if constexpr (std::is_integral_v<Part>) {
    text += std::to_string(part);
  } else {
    text += part;
  }
}

// Throws std::invalid_argument, reading "lanewise::<call>: <parts>".
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void refuse(const char* call, Parts... parts) {
  std::string text = std::string("lanewise::") + call + ": ";
  (append(text, parts), ...);
  throw std::invalid_argument(text);
}

}  // namespace lanewise::detail
