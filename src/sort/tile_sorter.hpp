// One thread's work on a sort: reads a tile, sorts it and writes it.
#pragma once

#include "lanewise/sort/word_segments.hpp"
#include "sort/stable_order.hpp"

namespace lanewise::detail {

// Words pass between a job and the sort in pieces that stay in the first-level cache.
template <class Word>
inline constexpr size_limit piece_words{4096 / sizeof(Word), 256 / sizeof(Word)};

template <class Word>
class tile_sorter {
 public:
  explicit tile_sorter(const word_segments<Word>& job) : job_(job), order_(job.ties) {}

  // Sorts the tile that starts at position `first`.
  void sort(size_t first, const tile_shape& shape) {
    Word* const words = words_.open(shape);
    job_.read(first, shape.items, words);
    const opaque_payload* const payload = job_.payload;
    if (payload == nullptr) return job_.write(first, shape.items, words_.sort());

    void* held = nullptr;
    if (payload->has_values) {
      held = held_.room(shape.items, payload->item);
      payload->hold(first, shape.items, first, nullptr, held);
    }
    size_t* const sources = order_.find(words, shape);
    write_keys(first, shape.items, words, sources);
    if (payload->has_local_positions) make_local(sources, shape);
    payload->write(first, shape.items, held, sources);
  }

  // Sorts `count` words of one segment, with the payload that is held for them, to `first`.
  void sort_held(size_t first, size_t count, Word* words, const void* held) {
    if (job_.payload == nullptr) {
      vqsort(words, count);
      return job_.write(first, count, words);
    }
    const size_t* const sources = order_.find(words, tile_shape::of_one_segment(count));
    write_keys(first, count, words, sources);
    job_.payload->write(first, count, held, sources);
  }

 private:
  void write_keys(size_t first, size_t count, const Word* words, const size_t* sources) const {
    if (!job_.writes_keys) return;
    alignas(64) Word sorted[piece_words<Word>.usual];
    for (size_t done = 0; done < count; done += piece_words<Word>()) {
      const size_t piece = lesser(piece_words<Word>(), count - done);
      for (size_t i = 0; i < piece; ++i) sorted[i] = words[sources[done + i]];
      job_.write(first + done, piece, sorted);
    }
  }

  static void make_local(size_t* sources, const tile_shape& shape) {
    const size_t segments = shape.count();
    for (size_t s = 1; s < segments; ++s) {
      const auto [begin, size] = shape[s];
      for (size_t i = begin; i < begin + size; ++i) sources[i] -= begin;
    }
  }

  const word_segments<Word>& job_;
  word_tile<Word> words_;
  stable_order<Word> order_;
  growing_scratch held_;
};

}  // namespace lanewise::detail
