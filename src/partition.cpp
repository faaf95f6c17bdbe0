// Spreads a stable partition over the CPU's threads.
#include <cstring>

#include "lanewise/core/segment_layouts.hpp"
#include "lanewise/cpu/scratch.hpp"
#include "lanewise/cpu/threads.hpp"
#include "lanewise/partition/opaque_items.hpp"

namespace lanewise::detail {
namespace {

// A chunk is a thread's task. Waking a thread takes as long as some ten thousand items.
constexpr size_limit least_chunk{size_t{1} << 16, 200};

// Enough to keep any machine's threads level, and few enough to count on the stack.
constexpr size_t most_chunks = 1024;

size_t chunk_items(const opaque_items& job) {
  return greater(least_chunk(), divide_up(job.size, most_chunks));
}

// Room for all the items of a job, which takes writes as the job does.
class item_buffer {
 public:
  explicit item_buffer(const opaque_items& job)
      : item_bytes_(job.item_bytes),
        bytes_(static_cast<char*>(allocate_host(job.size, job.item_bytes, job.alignment))) {}
  item_buffer(const item_buffer&) = delete;
  item_buffer& operator=(const item_buffer&) = delete;
  ~item_buffer() { free_host(bytes_); }

  [[nodiscard]] item_run read(size_t first, size_t count) const {
    return {bytes_ + first * item_bytes_, count};
  }

  void write(size_t first, item_run run) const {
    std::memcpy(bytes_ + first * item_bytes_, run.items, run.count * item_bytes_);
  }

 private:
  size_t item_bytes_;
  char* bytes_;
};

// Writes a chunk's groups to the places that were counted for them. Those add up to the chunk, so
// if the predicate changes its answer, what overflows one group exactly fills the other.
template <class Target>
class chunk_writer final : public group_receiver {
 public:
  chunk_writer(const Target& target, size_t item_bytes, extent selected, extent rest)
      : target_(target), item_bytes_(item_bytes), selected_(selected), rest_(rest) {}

  void receive(item_run selected, item_run rest) override {
    fill(rest_, fill(selected_, selected));
    fill(selected_, fill(rest_, rest));
  }

 private:
  // Returns the items that did not fit.
  item_run fill(extent& room, item_run run) const {
    const size_t count = lesser(run.count, room.size);
    if (count != 0) target_.write(room.begin, {run.items, count});
    room = {room.begin + count, room.size - count};
    return {static_cast<const char*>(run.items) + count * item_bytes_, run.count - count};
  }

  const Target& target_;
  size_t item_bytes_;
  extent selected_;
  extent rest_;
};

// Counts each chunk's selected items, then sends every item to its place in `target`, which must
// lie apart from them.
template <class Target>
size_t partition_into(const cpu& on, const opaque_items& job, const Target& target) {
  const size_t chunk = chunk_items(job);
  size_t selected_before[most_chunks + 1];
  parallel_for(on, job.size, chunk, [&](size_t begin, size_t end) {
    selected_before[begin / chunk + 1] = job.count_selected(begin, end);
  });

  const size_t chunks = divide_up(job.size, chunk);
  selected_before[0] = 0;
  for (size_t i = 0; i < chunks; ++i) selected_before[i + 1] += selected_before[i];
  const size_t total = selected_before[chunks];

  parallel_for(on, job.size, chunk, [&](size_t begin, size_t end) {
    const size_t before = selected_before[begin / chunk];
    const size_t own = selected_before[begin / chunk + 1] - before;
    chunk_writer writer(target, job.item_bytes, {before, own},
                        {total + (begin - before), end - begin - own});
    job.split(begin, end, writer);
  });
  return total;
}

// In place on one thread, selected items never overtake the reading, so only the rest must wait.
class one_pass_writer final : public group_receiver {
 public:
  explicit one_pass_writer(const opaque_items& job) : job_(job), waiting_(job) {}

  void receive(item_run selected, item_run rest) override {
    job_.write(selected_, selected);
    waiting_.write(rest_, rest);
    selected_ += selected.count;
    rest_ += rest.count;
  }

  // Returns how many were selected.
  [[nodiscard]] size_t finish() const {
    job_.write(selected_, waiting_.read(0, rest_));
    return selected_;
  }

 private:
  const opaque_items& job_;
  item_buffer waiting_;
  size_t selected_ = 0;
  size_t rest_ = 0;
};

}  // namespace

size_t partition_opaque_items(const cpu& on, const opaque_items& job, bool in_place) {
  if (!in_place || job.size == 0) return partition_into(on, job, job);

  // The threads' way moves twice the bytes, so it needs more than two of them to gain.
  if (thread_count(on) <= 2 || job.size <= 2 * chunk_items(job)) {
    one_pass_writer writer(job);
    job.split(0, job.size, writer);
    return writer.finish();
  }
  const item_buffer result(job);
  const size_t selected = partition_into(on, job, result);
  parallel_for(on, job.size, chunk_items(job), [&](size_t begin, size_t end) {
    job.write(begin, result.read(begin, end - begin));
  });
  return selected;
}

}  // namespace lanewise::detail
