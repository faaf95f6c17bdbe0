// Divides the words of a segment into buckets of rising words, by a sample of them.
#pragma once

#include <array>
#include <vector>

#include "lanewise/core/segment_layouts.hpp"
#include "lanewise/sort/word_segments.hpp"
#include "sort/vqsort.hpp"

namespace lanewise::detail {

// Each splitter has a bucket for the words that tie with it, so that a word that is common can
// crowd only a bucket that needs no sort. The buckets between those are of similar size.
template <class Word>
class splitters {
 public:
  static constexpr size_t buckets = 256;

  splitters(const word_segments<Word>& job, extent segment) : ties_(job.ties) {
    if constexpr (sizeof(Word) == 1) return;
    std::vector<Word> samples(leaves * samples_per_leaf());
    for (size_t i = 0; i < samples.size(); ++i) {
      // Steps of the golden ratio cover the segment evenly, and fall in with no period of the data.
      const auto at = static_cast<size_t>(uint128{i * 0x9e3779b97f4a7c15U} * segment.size >> 64);
      job.read(segment.begin + at, 1, &samples[i]);
    }
    vqsort(samples.data(), samples.size());
    for (size_t leaf = 0; leaf < leaves; ++leaf) {
      nodes_[leaves + leaf] = ties_(samples[leaf * samples_per_leaf()]);
    }
    for (size_t width = 1; width < leaves; width *= 2) {
      for (size_t i = 0; i < width; ++i) {
        nodes_[width + i] = nodes_[leaves + (2 * i + 1) * leaves / (2 * width)];
      }
    }
    nodes_[leaves] = 0;
  }

  // Whether all the words of this bucket tie.
  static bool is_of_ties(size_t bucket) { return sizeof(Word) == 1 || bucket % 2 == 0; }

  void find_buckets(const Word* words, size_t count, std::uint8_t* found) const {
    constexpr size_t together = 8;  // each search waits on its loads, so several take turns
    size_t i = 0;
    for (; i + together <= count; i += together) search<together>(words + i, found + i);
    for (; i < count; ++i) search<1>(words + i, found + i);
  }

 private:
  static constexpr size_t leaves = buckets / 2;
  // With this many, few buckets come out twice the mean size.
  static constexpr size_limit samples_per_leaf{16, 2};

  template <size_t Count>
  void search(const Word* words, std::uint8_t* found) const {
    Word tied[Count];
    for (size_t i = 0; i < Count; ++i) tied[i] = ties_(words[i]);
    if constexpr (sizeof(Word) == 1) {
      std::copy_n(tied, Count, found);
    } else {
      size_t at[Count];
      std::fill_n(at, Count, 1);
      for (size_t width = 1; width < leaves; width *= 2) {
        for (size_t i = 0; i < Count; ++i) at[i] = 2 * at[i] + (nodes_[at[i]] <= tied[i]);
      }
      for (size_t i = 0; i < Count; ++i) {
        found[i] = static_cast<std::uint8_t>(2 * (at[i] - leaves) + (nodes_[at[i]] < tied[i]));
      }
    }
  }

  word_ties<Word> ties_;
  // The root is node 1, and node n has the children 2n and 2n + 1. A leaf holds its least word.
  std::array<Word, 2 * leaves> nodes_{};
};

}  // namespace lanewise::detail
