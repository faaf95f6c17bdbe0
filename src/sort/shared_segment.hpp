// Sorts one huge segment on all threads, by a stable sample sort.
#pragma once

#include <numeric>

#include "lanewise/cpu/deal.hpp"
#include "sort/splitters.hpp"
#include "sort/tile_sorter.hpp"

namespace lanewise::detail {

template <class Word>
class shared_segment_sorter {
 public:
  shared_segment_sorter(const cpu& on, const word_segments<Word>& job) : on_(on), job_(job) {}

  void sort(extent segment) {
    segment_ = segment;
    words_ = word_memory_.room<Word>(segment.size);
    if (job_.payload != nullptr) held_ = held_memory_.room(segment.size, job_.payload->item);
    // Several buckets a thread keep the threads level. With fewer than 32, the updates of a count
    // wait on each other. A payload is gathered fastest from a bucket that fits the cache.
    const size_t for_payload = job_.payload == nullptr ? 0 : lesser(segment.size >> 16, 128);
    const size_t buckets = std::max({4 * workers_to_fill(on_), size_t{32}, for_payload});
    const splitters<Word> split(job_, segment, buckets);
    deal_into_buckets(split);
    sort_buckets(split);
  }

 private:
  static constexpr size_t most_piece_words = piece_words<Word>.usual;

  // Calls `body(words, position, count)` on each piece of [begin, end) in the segment.
  template <class Body>
  void read_pieces(size_t begin, size_t end, const Body& body) const {
    alignas(64) Word words[most_piece_words];
    for (size_t position = begin; position < end; position += piece_words<Word>()) {
      const size_t count = lesser(piece_words<Word>(), end - position);
      job_.read(segment_.begin + position, count, words);
      body(words, position, count);
    }
  }

  // Each word's bucket is remembered, so the counts hold even if a second reading of the keys
  // differs from the first.
  void deal_into_buckets(const splitters<Word>& split) {
    auto* const bucket_of = bucket_memory_.room<std::uint8_t>(segment_.size);
    const auto tally = [&](size_t begin, size_t end, size_t* counts) {
      read_pieces(begin, end, [&](const Word* words, size_t position, size_t count) {
        alignas(64) Word found[most_piece_words];
        split.find(words, count, found);
        std::copy_n(found, count, bucket_of + position);
        for (size_t i = 0; i < count; ++i) ++counts[found[i]];
      });
    };
    const auto move = [&](size_t begin, size_t end, size_t* next) {
      read_pieces(begin, end, [&](const Word* words, size_t position, size_t count) {
        const std::uint8_t* const found = bucket_of + position;
        const dense_array<Word> dealt{words_, segment_.size};
        size_t places[most_piece_words];
        for (size_t i = 0; i < count; ++i)
          store_in_stream(dealt, places[i] = next[found[i]]++, words[i]);
        if (job_.payload == nullptr) return;
        job_.payload->hold(segment_.begin + position, count, segment_.begin, places, held_);
      });
    };
    deal(on_, segment_.size, split.buckets(), starts_.data(), tally, move);
  }

  // A task sorts the buckets that start in its share of the segment, and copies out just its share
  // of those that need no sort, which may be of any size.
  void sort_buckets(const splitters<Word>& split) const {
    const size_t threads = workers_to_fill(on_);
    const size_t share = divide_up(segment_.size, threads == 1 ? 1 : 16 * threads);
    parallel_for(on_, segment_.size, share, [&](size_t begin, size_t end) {
      tile_sorter<Word> sorter(job_);
      for (size_t bucket = 0; bucket < split.buckets(); ++bucket) {
        const size_t start = starts_[bucket];
        const size_t stop = starts_[bucket + 1];
        if (split.is_of_ties(bucket)) {
          copy_out(greater(start, begin), lesser(stop, end));
        } else if (begin <= start && start < lesser(stop, end)) {
          sorter.sort_held(segment_.begin + start, stop - start, words_ + start, held_at(start));
        }
      }
    });
  }

  void copy_out(size_t begin, size_t end) const {
    static const auto in_order = [] {
      std::array<size_t, most_piece_words> positions{};
      std::iota(positions.begin(), positions.end(), 0);
      return positions;
    }();
    for (; begin < end; begin += piece_words<Word>()) {
      const size_t count = lesser(piece_words<Word>(), end - begin);
      job_.write(segment_.begin + begin, count, words_ + begin);
      if (job_.payload == nullptr) continue;
      job_.payload->write(segment_.begin + begin, count, held_at(begin), in_order.data());
    }
  }

  [[nodiscard]] const void* held_at(size_t position) const {
    if (held_ == nullptr) return nullptr;
    return static_cast<const char*>(held_) + position * job_.payload->item.bytes;
  }

  const cpu& on_;
  const word_segments<Word>& job_;
  extent segment_{};
  Word* words_ = nullptr;
  void* held_ = nullptr;
  std::array<size_t, splitters<Word>::most_buckets + 1> starts_{};
  growing_scratch word_memory_;
  growing_scratch held_memory_;
  growing_scratch bucket_memory_;
};

}  // namespace lanewise::detail
