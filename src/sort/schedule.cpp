// Cuts a sort into tiles, and spreads them over the threads by their work.
#include <mutex>
#include <vector>

#include "sort/shared_segment.hpp"

namespace lanewise::detail {
namespace {

// Waking a thread takes as long as sorting some thousand keys.
constexpr size_limit least_task_words{size_t{1} << 15, 150};

// Rows pass through the first-level cache in tiles of about this size.
constexpr size_limit row_tile_bytes{4096, 256};

// A ragged tile is larger, so that it holds a vector's worth of segments of each length.
constexpr size_limit ragged_tile_words{size_t{1} << 14, 700};
constexpr size_limit ragged_tile_segments{2048, 70};

// From this length, a segment repays the extra passes that let threads share it.
constexpr size_limit shortest_shared_segment{size_t{1} << 17, 2000};

// From this length, a payload is gathered faster from buckets, which fit the caches.
constexpr size_limit longest_lone_stable_segment{size_t{1} << 21, 30'000};

template <class Word>
class schedule {
 public:
  schedule(const cpu& on, const word_segments<Word>& job)
      : on_(on),
        job_(job),
        threads_(workers_to_fill(on)),
        origin_(offset(0)),
        items_(offset(job.segments) - origin_),
        shared_from_(shortest_to_share()) {}

  void run() {
    if (job_.row_length == 0) {
      sort_ragged();
    } else if (job_.row_length < shared_from_) {
      sort_rows();
    } else {
      for (size_t row = 0; row < job_.segments; ++row) {
        shared_.push_back({row * job_.row_length, job_.row_length});
      }
    }
    if (shared_.empty()) return;
    shared_segment_sorter<Word> sorter(on_, job_);
    for (const extent segment : shared_) sorter.sort(segment);
  }

 private:
  [[nodiscard]] size_t offset(size_t segment) const {
    size_t value = 0;
    job_.read_offsets(segment, 1, &value);
    return value;
  }

  [[nodiscard]] size_t shortest_to_share() const {
    // Sharing a segment adds half again to its work, so it pays where it is over 1.5 threads'
    // share.
    size_t length = items_ / threads_ + items_ / threads_ / 2 + 1;
    if (job_.payload != nullptr) {
      // In a tile, packed positions would take more scratch than narrow keys and values may.
      const bool narrow =
          job_.payload->has_values && sizeof(Word) + job_.payload->item.bytes < sizeof(size_t);
      length = narrow ? 0 : lesser(length, longest_lone_stable_segment());
    }
    return greater(length, shortest_shared_segment());
  }

  // A task keeps its scratch from tile to tile, so there are just enough to keep threads level.
  [[nodiscard]] size_t task_size(size_t work) const {
    return greater(divide_up(work, threads_ == 1 ? 1 : 16 * threads_), least_task_words());
  }

  void sort_rows() const {
    const size_t length = job_.row_length;
    const size_t word_bytes = job_.payload == nullptr ? sizeof(Word) : sizeof(size_t);
    const size_t tile_rows =
        length > longest_network_row
            ? 1
            : round_up(divide_up(row_tile_bytes() / word_bytes, length), 64 / word_bytes);
    const size_t task_rows = round_up(divide_up(task_size(items_), length), tile_rows);
    parallel_for(on_, job_.segments, task_rows, [&](size_t begin, size_t end) {
      tile_sorter<Word> sorter(job_);
      for (size_t row = begin; row < end; row += tile_rows) {
        sorter.sort(row * length, {lesser(tile_rows, end - row) * length, length});
      }
    });
  }

  // Each segment is a unit of work, as each item is: a million empty ones are not free.
  void sort_ragged() {
    const size_t work = items_ + job_.segments;
    const auto segment_at = [&](size_t done) {
      return partition_point(size_t{0}, job_.segments,
                             [&](size_t s) { return offset(s) - origin_ + s < done; });
    };
    parallel_for(on_, work, task_size(work), [&](size_t begin, size_t end) {
      sort_ragged(segment_at(begin), segment_at(end));
    });
  }

  void sort_ragged(size_t begin, size_t end) {
    tile_sorter<Word> sorter(job_);
    size_t offsets[ragged_tile_segments.usual + 1];
    extent listed[ragged_tile_segments.usual];
    for (size_t count = 0; begin < end; begin += count) {
      // Take segments until the tile is full; a longer one is a tile by itself.
      count = lesser(ragged_tile_segments(), end - begin);
      const size_t full = offset(begin) + ragged_tile_words();
      const auto fits = [&](size_t s) { return offset(begin + s + 1) <= full; };
      count = greater(partition_point(size_t{0}, count, fits), 1);
      job_.read_offsets(begin, count + 1, offsets);

      const size_t first = offsets[0];
      size_t filled = 0;
      for (size_t s = 0; s < count; ++s) {
        // Lazy offsets that passed their check may still fall, if their functor is not pure.
        offsets[s + 1] = greater(offsets[s + 1], offsets[s]);
        listed[filled] = {offsets[s] - first, offsets[s + 1] - offsets[s]};
        filled += offsets[s + 1] != offsets[s] ? 1 : 0;
      }
      const size_t items = offsets[count] - first;
      if (filled > 1) {
        sorter.sort(first, {items, 0, listed, filled});
      } else if (items >= shared_from_) {
        const std::scoped_lock lock(mutex_);
        shared_.push_back({first, items});
      } else if (items != 0) {
        sorter.sort(first, tile_shape::of_one_segment(items));
      }
    }
  }

  const cpu& on_;
  const word_segments<Word>& job_;
  size_t threads_;
  size_t origin_;
  size_t items_;
  size_t shared_from_;
  std::mutex mutex_;
  std::vector<extent> shared_;
};

}  // namespace

template <class Word>
void sort_word_segments(const cpu& on, const word_segments<Word>& job) {
  schedule<Word>(on, job).run();
}

template void sort_word_segments(const cpu&, const word_segments<std::uint8_t>&);
template void sort_word_segments(const cpu&, const word_segments<std::uint16_t>&);
template void sort_word_segments(const cpu&, const word_segments<std::uint32_t>&);
template void sort_word_segments(const cpu&, const word_segments<std::uint64_t>&);

}  // namespace lanewise::detail
