// The compiled kernel of the CPU's `outer_select`.
#pragma once

#include "lanewise/core/config.hpp"

namespace lanewise::detail {

// Packs 64 bytes of `flags` into each of `words` words, lowest bit first. Returns how many of them
// were not 0.
size_t pack_flags(const std::uint8_t* flags, size_t words, std::uint64_t* bits);

}  // namespace lanewise::detail
