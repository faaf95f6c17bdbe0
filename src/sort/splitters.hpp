// Divides the words of a segment into buckets of rising words and similar size, by a sample of
// them.
#pragma once

#include <vector>

#include "lanewise/core/segment_layouts.hpp"
#include "lanewise/cpu/tiles.hpp"
#include "lanewise/cpu/vectorized.hpp"
#include "lanewise/sort/word_segments.hpp"
#include "sort/find_buckets.hpp"
#include "sort/vqsort.hpp"

namespace lanewise::detail {

// A word that is too common for one bucket gets a bucket to itself, which then needs no sort.
template <class Word>
class splitters {
 public:
  static constexpr size_t most_buckets = 256;  // that a byte can name

  splitters(const word_segments<Word>& job, extent segment, size_t wanted_buckets)
      : ties_(job.ties), least_(lesser(wanted_buckets, most_buckets)) {
    // With the most samples, buckets differ by some 6%.
    const size_t step = lesser(divide_up(segment.size / 256, buckets()), 256);
    std::vector<Word> samples(buckets() * step);
    for (size_t i = 0; i < samples.size(); ++i) {
      // Steps of the golden ratio cover the segment evenly, and fall in with no period of the data.
      const auto at = static_cast<size_t>(uint128{i * 0x9e3779b97f4a7c15U} * segment.size >> 64);
      job.read(segment.begin + at, 1, &samples[i]);
    }
    vqsort(samples.data(), samples.size());
    for (size_t bucket = 1; bucket < buckets(); ++bucket) {
      const Word before = least_[bucket - 1];
      least_[bucket] =
          greater(ties_(samples[bucket * step]), before == largest ? largest : before + 1);
    }
  }

  [[nodiscard]] size_t buckets() const { return least_.size(); }

  // Whether all the words of this bucket tie.
  [[nodiscard]] bool is_of_ties(size_t bucket) const {
    return least_[bucket] == largest ||
           (bucket + 1 < buckets() && least_[bucket + 1] - least_[bucket] == 1);
  }

  // `found` must have room for a multiple of `bucket_step_bytes`.
  void find(const Word* words, size_t count, Word* found) const {
    vectorized(
        [=, ties = ties_] { generate(found, count, [=](size_t i) { return ties(words[i]); }); });
    std::fill(found + count, found + round_up(count, bucket_step_bytes / sizeof(Word)), 0);
    find_buckets(sizeof(Word), found, count, least_.data(), buckets());
  }

 private:
  static constexpr auto largest = static_cast<Word>(-1);

  word_ties<Word> ties_;
  std::vector<Word> least_;  // of each bucket
};

}  // namespace lanewise::detail
