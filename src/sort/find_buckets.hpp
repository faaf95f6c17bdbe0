// The compiled kernel of the sample sort.
#pragma once

#include "word_sizes.hpp"

namespace lanewise::detail {

// Words are taken this many bytes at a time, so there must be room for a multiple of it.
inline constexpr size_t bucket_step_bytes = 128;

// Replaces each word by its bucket: the last of `buckets` whose `least` word is not above it.
void find_buckets(size_t word_bytes, void* words, size_t count, const void* least, size_t buckets);

}  // namespace lanewise::detail
