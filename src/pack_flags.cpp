#include "lanewise/outer/pack_flags.hpp"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pack_flags.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lanewise::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

size_t pack_words(const std::uint8_t* flags, size_t words, std::uint64_t* bits) {
  const hn::CappedTag<std::uint8_t, 64> bytes;
  size_t set = 0;
  for (size_t i = 0; i < words; ++i) {
    std::uint64_t word = 0;
    for (size_t first = 0; first < 64; first += hn::Lanes(bytes)) {
      std::uint8_t mask[8] = {};
      const auto some = hn::LoadU(bytes, flags + 64 * i + first);
      hn::StoreMaskBits(bytes, hn::Ne(some, hn::Zero(bytes)), mask);
      std::uint64_t part = 0;
      std::memcpy(&part, mask, sizeof(part));
      word |= part << first;
    }
    bits[i] = word;
    set += hwy::PopCount(word);
  }
  return set;
}

}  // namespace lanewise::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lanewise::detail {

HWY_EXPORT(pack_words);

size_t pack_flags(const std::uint8_t* flags, size_t words, std::uint64_t* bits) {
  return HWY_DYNAMIC_DISPATCH(pack_words)(flags, words, bits);
}

}  // namespace lanewise::detail
#endif
