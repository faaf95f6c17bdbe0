// Comparing a vector of words with every splitter is faster than a search for each word.
#include "sort/find_buckets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sort/find_buckets.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lanewise::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class Word>
void find_word_buckets(Word* words, size_t count, const Word* least, size_t buckets) {
  const hn::CappedTag<Word, bucket_step_bytes / 2 / sizeof(Word)> tag;
  const size_t lanes = hn::Lanes(tag);
  for (size_t i = 0; i < count; i += 2 * lanes) {
    const auto first = hn::LoadU(tag, words + i);
    const auto second = hn::LoadU(tag, words + i + lanes);
    auto of_first = hn::Set(tag, static_cast<Word>(buckets - 1));
    auto of_second = of_first;
    for (size_t bucket = 1; bucket < buckets; ++bucket) {
      const auto splitter = hn::Set(tag, least[bucket]);
      of_first = hn::Add(of_first, hn::VecFromMask(tag, hn::Lt(first, splitter)));
      of_second = hn::Add(of_second, hn::VecFromMask(tag, hn::Lt(second, splitter)));
    }
    hn::StoreU(of_first, tag, words + i);
    hn::StoreU(of_second, tag, words + i + lanes);
  }
}

void find_any_buckets(size_t word_bytes, void* words, size_t count, const void* least,
                      size_t buckets) {
  with_word_of_size(word_bytes, [&]<class Word>(Word) {
    find_word_buckets(static_cast<Word*>(words), count, static_cast<const Word*>(least), buckets);
  });
}

}  // namespace lanewise::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lanewise::detail {

HWY_EXPORT(find_any_buckets);

void find_buckets(size_t word_bytes, void* words, size_t count, const void* least, size_t buckets) {
  HWY_DYNAMIC_DISPATCH(find_any_buckets)(word_bytes, words, count, least, buckets);
}

}  // namespace lanewise::detail
#endif
