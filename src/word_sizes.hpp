// Highway dispatches no templates, so its kernels take the size of their words as a number.
#pragma once

#include "lanewise/core/config.hpp"

namespace lanewise::detail {

// Calls `body` with an unsigned word of `bytes` bytes: 1, 2, 4 or 8.
template <class Body>
void with_word_of_size(size_t bytes, const Body& body) {
  switch (bytes) {
    case 1: return body(std::uint8_t{});
    case 2: return body(std::uint16_t{});
    case 4: return body(std::uint32_t{});
    default: return body(std::uint64_t{});
  }
}

}  // namespace lanewise::detail
