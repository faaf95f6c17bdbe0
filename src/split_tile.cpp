#include "lanewise/partition/split_tile.hpp"

#include <array>
#include <cstring>

#include "lanewise/cpu/tiles.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "split_tile.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lanewise::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// CPUs compress 32-bit lanes best, so narrower words are widened, and a wider one takes two lanes.
using lane_tag = hn::CappedTag<std::uint32_t, split_slack_bytes / 4>;
using lane_vector = hn::Vec<lane_tag>;

template <class Word>
HWY_INLINE lane_vector load_lanes(const Word* from) {
  const auto words = hn::LoadU(hn::Rebind<Word, lane_tag>(), from);
  if constexpr (sizeof(Word) < 4) {
    return hn::PromoteTo(lane_tag(), words);
  } else {
    return words;
  }
}

template <class Word>
HWY_INLINE void store_lanes(lane_vector lanes, Word* to) {
  const hn::Rebind<Word, lane_tag> words;
  if constexpr (sizeof(Word) < 4) {
    hn::StoreU(hn::TruncateTo(words, lanes), words, to);
  } else {
    hn::StoreU(lanes, words, to);
  }
}

// For each byte, the numbers of its set bits.
alignas(32) constexpr auto set_bits = [] {
  std::array<std::array<std::int32_t, 8>, 256> table{};
  for (size_t byte = 0; byte < table.size(); ++byte) {
    for (int bit = 0, found = 0; bit < 8; ++bit) {
      if ((byte >> bit & 1) != 0) table[byte][found++] = bit;
    }
  }
  return table;
}();

HWY_INLINE lane_vector compress(lane_vector lanes, hn::Mask<lane_tag> keep) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  // Highway's form zeroes the other lanes, and on AMD's CPUs then waits for the last result.
  return lane_vector{_mm512_mask_compress_epi32(lanes.raw, keep.raw, lanes.raw)};
#else
  if constexpr (hn::MaxLanes(lane_tag()) > 8) return hn::Compress(lanes, keep);
  // Without such an instruction, Highway 1.0 under g++ copies its own table on every call.
  std::uint8_t bits[8];
  hn::StoreMaskBits(lane_tag(), keep, bits);
  return hn::TableLookupLanes(lanes, hn::SetTableIndices(lane_tag(), set_bits[bits[0]].data()));
#endif
}

template <class Word>
size_t split_words(const void* any_items, const void* any_flags, size_t count,
                   group_way selected_way, group_way rest_way) {
  const auto* items = static_cast<const Word*>(any_items);
  const auto* flags = static_cast<const Word*>(any_flags);
  auto* selected = static_cast<Word*>(selected_way.to);
  auto* rest = static_cast<Word*>(rest_way.to);
  const size_t step = hn::Lanes(lane_tag());

  size_t found = 0;
  size_t i = 0;
  for (; step > 1 && i + step <= count; i += step) {
    // Fetching as it goes keeps the memory busy while the vectors are.
    prefetch_at(items, i * sizeof(Word) + 4096);
    prefetch_at(selected_way.in_the_end, found * sizeof(Word) + 1024);
    if (rest != nullptr) prefetch_at(rest_way.in_the_end, (i - found) * sizeof(Word) + 1024);
    const auto lanes = load_lanes(items + i);
    const auto rejected = hn::Eq(load_lanes(flags + i), hn::Zero(lane_tag()));
    // Compressing straight to memory is microcoded on some CPUs.
    store_lanes(compress(lanes, hn::Not(rejected)), selected + found);
    if (rest != nullptr) store_lanes(compress(lanes, rejected), rest + (i - found));
    found += step - hn::CountTrue(lane_tag(), rejected);
  }
  for (; i < count; ++i) {
    Word flag;
    std::memcpy(&flag, flags + i, sizeof(Word));
    std::memcpy(selected + found, items + i, sizeof(Word));
    if (rest != nullptr) std::memcpy(rest + (i - found), items + i, sizeof(Word));
    found += flag & 1;
  }
  return found;
}

size_t split_any(size_t item_bytes, const void* items, const void* flags, size_t count,
                 group_way selected, group_way rest) {
  switch (item_bytes) {
    case 1: return split_words<std::uint8_t>(items, flags, count, selected, rest);
    case 2: return split_words<std::uint16_t>(items, flags, count, selected, rest);
    case 4: return split_words<std::uint32_t>(items, flags, count, selected, rest);
    default: return split_words<std::uint32_t>(items, flags, 2 * count, selected, rest) / 2;
  }
}

}  // namespace lanewise::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lanewise::detail {

HWY_EXPORT(split_any);

size_t split_tile(size_t item_bytes, const void* items, const void* flags, size_t count,
                  group_way selected, group_way rest) {
  return HWY_DYNAMIC_DISPATCH(split_any)(item_bytes, items, flags, count, selected, rest);
}

}  // namespace lanewise::detail
#endif
