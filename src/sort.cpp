// Chooses how the CPU sorts rows of words, and spreads them over the threads.
#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "lanewise/cpu/scratch.hpp"
#include "lanewise/cpu/threads.hpp"
#include "lanewise/sort/word_rows.hpp"
#include "sort_network.hpp"
#include "vqsort.hpp"

namespace lanewise::detail {
namespace {

// Waking a thread takes as long as sorting some thousand keys.
constexpr size_limit task_words{size_t{1} << 15, 150};

// Short rows pass through the first-level cache in tiles of about this size.
constexpr size_limit tile_bytes{4096, 256};

// A network takes as long for one row as for a vector of them. From this length, vqsort is faster
// on a quarter of a vector or less.
constexpr size_t shortest_lone_row = 128;

// From this length, a row repays the extra passes that let threads share it.
constexpr size_limit shortest_shared_row{size_t{1} << 17, 2000};

// A shared row is dealt into as many buckets as a byte can name. With this many samples for each,
// few come out twice the mean size.
constexpr size_t buckets = 256;
constexpr size_limit samples_per_bucket{16, 2};

template <class Word>
void sort_one(Word* words, size_t count) {
  vqsort(words, count);
}

// vqsort takes no bytes, and counting them is faster anyway.
void sort_one(std::uint8_t* bytes, size_t count) {
  std::array<size_t, 256> counts{};
  for (size_t i = 0; i < count; ++i) ++counts[bytes[i]];
  for (size_t value = 0; value < counts.size(); ++value) {
    bytes = std::fill_n(bytes, counts[value], static_cast<std::uint8_t>(value));
  }
}

template <class Word>
void sort_network_rows(const cpu& on, const word_rows<Word>& job) {
  constexpr size_t batch = network_rows<Word>;
  const size_t length = job.length;
  const size_t tile_rows = round_up(divide_up(tile_bytes() / sizeof(Word), length), batch);
  const size_t task_rows = round_up(divide_up(task_words(), length), tile_rows);
  parallel_for(on, job.rows, task_rows, [&](size_t begin, size_t end) {
    alignas(64) Word tile[batch + batch * longest_network_row + batch];
    Word* const unsorted = tile + batch;
    for (size_t row = begin; row < end; row += tile_rows) {
      const size_t rows = lesser(tile_rows, end - row);
      const size_t count = rows * length;
      if (length >= shortest_lone_row && rows <= batch / 4) {
        job.read(row * length, count, tile);
        for (size_t i = 0; i < count; i += length) sort_one(tile + i, length);
      } else {
        job.read(row * length, count, unsorted);
        std::fill(unsorted + count, unsorted + round_up(rows, batch) * length + batch, 0);
        sort_by_network(sizeof(Word), unsorted, rows, length, tile);
      }
      job.write(row * length, count, tile);
    }
  });
}

template <class Word>
void sort_vqsort_rows(const cpu& on, const word_rows<Word>& job) {
  const size_t length = job.length;
  parallel_for(on, job.rows, divide_up(task_words(), length), [&](size_t begin, size_t end) {
    const host_scratch<Word> words(length);
    for (size_t row = begin; row < end; ++row) {
      job.read(row * length, length, words.data());
      sort_one(words.data(), length);
      job.write(row * length, length, words.data());
    }
  });
}

// Divides the words of a row into buckets of rising words and similar size.
template <class Word>
class splitters {
 public:
  splitters(const word_rows<Word>& job, size_t first) {
    std::vector<Word> samples(buckets * samples_per_bucket());
    for (size_t i = 0; i < samples.size(); ++i) {
      // Steps of the golden ratio cover the row evenly, and fall in with no period of the data.
      const auto at = static_cast<size_t>(uint128{i * 0x9e3779b97f4a7c15U} * job.length >> 64);
      job.read(first + at, 1, &samples[i]);
    }
    sort_one(samples.data(), samples.size());
    for (size_t width = 1; width < buckets; width *= 2) {
      for (size_t i = 0; i < width; ++i) {
        tree_[width + i] = samples[(2 * i + 1) * samples.size() / (2 * width)];
      }
    }
  }

  void find_buckets(const Word* words, size_t count, std::uint8_t* found) const {
    constexpr size_t together = 8;  // each search waits on its loads, so several take turns
    size_t i = 0;
    for (; i + together <= count; i += together) search<together>(words + i, found + i);
    for (; i < count; ++i) search<1>(words + i, found + i);
  }

 private:
  template <size_t Count>
  void search(const Word* words, std::uint8_t* found) const {
    size_t nodes[Count];
    std::fill_n(nodes, Count, 1);
    for (size_t width = 1; width < buckets; width *= 2) {
      for (size_t i = 0; i < Count; ++i) nodes[i] = 2 * nodes[i] + (tree_[nodes[i]] <= words[i]);
    }
    for (size_t i = 0; i < Count; ++i) found[i] = static_cast<std::uint8_t>(nodes[i] - buckets);
  }

  // The root is node 1, and node n has the children 2n and 2n + 1.
  std::array<Word, buckets> tree_{};
};

// Calls `body(words, position, count)` on each tile of [begin, end) in the row at `first`.
template <class Word, class Body>
void read_tiles(const word_rows<Word>& job, size_t first, size_t begin, size_t end,
                const Body& body) {
  alignas(64) Word words[tile_bytes.usual / sizeof(Word)];
  const size_t step = tile_bytes() / sizeof(Word);
  for (size_t position = begin; position < end; position += step) {
    const size_t count = lesser(step, end - position);
    job.read(first + position, count, words);
    body(words, position, count);
  }
}

// A sample sort. Each word's bucket is remembered, so the counts hold even if a second reading of
// the keys differs from the first.
template <class Word>
void sort_shared_row(const cpu& on, const word_rows<Word>& job, size_t first) {
  const size_t length = job.length;
  const size_t chunk = greater(task_words(), divide_up(length, buckets));
  const splitters<Word> split(job, first);
  const host_scratch<std::uint8_t> bucket_of(length);
  const host_scratch<Word> dealt(length);

  // Count each chunk's words in each bucket.
  std::vector<std::array<size_t, buckets>> places(divide_up(length, chunk));
  parallel_for(on, length, chunk, [&](size_t begin, size_t end) {
    auto& counts = places[begin / chunk];
    read_tiles(job, first, begin, end, [&](const Word* words, size_t position, size_t count) {
      std::uint8_t* const found = bucket_of.data() + position;
      split.find_buckets(words, count, found);
      for (size_t i = 0; i < count; ++i) ++counts[found[i]];
    });
  });

  // Turn the counts into places, and deal the words to them.
  std::array<size_t, buckets + 1> starts{};
  for (size_t bucket = 0, next = 0; bucket < buckets; starts[++bucket] = next) {
    for (auto& chunk_places : places) next += std::exchange(chunk_places[bucket], next);
  }
  parallel_for(on, length, chunk, [&](size_t begin, size_t end) {
    auto next = places[begin / chunk];
    read_tiles(job, first, begin, end, [&](const Word* words, size_t position, size_t count) {
      const std::uint8_t* const found = bucket_of.data() + position;
      for (size_t i = 0; i < count; ++i) dealt.data()[next[found[i]]++] = words[i];
    });
  });

  // Sort each bucket.
  parallel_for(on, buckets, 1, [&](size_t bucket, size_t /*end*/) {
    Word* const words = dealt.data() + starts[bucket];
    const size_t count = starts[bucket + 1] - starts[bucket];
    if (count == 0) return;
    sort_one(words, count);
    job.write(first + starts[bucket], count, words);
  });
}

}  // namespace

template <class Word>
void sort_word_rows(const cpu& on, const word_rows<Word>& job) {
  if (job.length <= longest_network_row) return sort_network_rows(on, job);
  // Sharing a row doubles its work, so it pays only where there are three threads for each.
  const bool few_rows = 3 * job.rows <= static_cast<size_t>(thread_count(on));
  if (!few_rows || job.length < shortest_shared_row()) return sort_vqsort_rows(on, job);
  for (size_t row = 0; row < job.rows; ++row) sort_shared_row(on, job, row * job.length);
}

template void sort_word_rows(const cpu&, const word_rows<std::uint8_t>&);
template void sort_word_rows(const cpu&, const word_rows<std::uint16_t>&);
template void sort_word_rows(const cpu&, const word_rows<std::uint32_t>&);
template void sort_word_rows(const cpu&, const word_rows<std::uint64_t>&);

}  // namespace lanewise::detail
