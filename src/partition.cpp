// Spreads a split into two groups over the CPU's threads.
#include <cstring>

#include "lanewise/core/segment_layouts.hpp"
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

// Whether no more than `threads` threads would work on the job.
bool has_at_most(size_t threads, const cpu& on, const opaque_items& job) {
  return workers_to_fill(on) <= threads || job.size <= threads * chunk_items(job);
}

// Room for all the items of a job, which takes writes as the job's one output does.
class item_buffer {
 public:
  explicit item_buffer(const opaque_items& job)
      : item_bytes_(job.item.bytes), bytes_(static_cast<char*>(memory_.room(job.size, job.item))) {}

  [[nodiscard]] item_run read(size_t first, size_t count) const {
    return {bytes_ + first * item_bytes_, count};
  }

  void write(group /*side*/, size_t first, item_run run) const {
    std::memcpy(bytes_ + first * item_bytes_, run.items, run.count * item_bytes_);
  }

  [[nodiscard]] destination locate(group /*side*/, size_t first, size_t count) const {
    return {bytes_ + first * item_bytes_, count};
  }

 private:
  growing_scratch memory_;
  size_t item_bytes_;
  char* bytes_;
};

template <class Target>
void deliver(const Target& target, group side, size_t first, item_run run) {
  if (run.count != 0 && run.items != target.locate(side, first, 0).address)
    target.write(side, first, run);
}

// Writes a chunk's groups to the places that were counted for them. Those add up to the chunk, so
// if the predicate changes its answer, what overflows one group exactly fills the other.
template <class Target>
class chunk_writer final : public group_receiver {
 public:
  chunk_writer(const Target& target, size_t item_bytes, extent selected, extent rest)
      : target_(target), item_bytes_(item_bytes), selected_(selected), rest_(rest) {}

  [[nodiscard]] destination next(group side) const override {
    const extent room = side == group::selected ? selected_ : rest_;
    return target_.locate(side, room.begin, room.size);
  }

  void receive(item_run selected, item_run rest) override {
    selected = fill(group::selected, selected);
    fill(group::selected, fill(group::rest, rest));
    fill(group::rest, selected);
  }

 private:
  // Returns the items that did not fit.
  item_run fill(group side, item_run run) {
    extent& room = side == group::selected ? selected_ : rest_;
    const size_t count = lesser(run.count, room.size);
    deliver(target_, side, room.begin, {run.items, count});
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
size_t in_two_passes(const cpu& on, const opaque_items& job, const Target& target,
                     bool rest_follows) {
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
    chunk_writer writer(target, job.item.bytes, {before, own},
                        {(rest_follows ? total : 0) + (begin - before), end - begin - own});
    job.split(begin, end, writer);
  });
  return total;
}

// In place on many threads, the result is put together aside. That moves twice the bytes, so it
// needs more than two threads to gain.
size_t through_a_buffer(const cpu& on, const opaque_items& job, bool keeps_rest) {
  const item_buffer result(job);
  const size_t selected = in_two_passes(on, job, result, true);
  parallel_for(on, keeps_rest ? job.size : selected, chunk_items(job),
               [&](size_t begin, size_t end) {
                 job.write(group::selected, begin, result.read(begin, end - begin));
               });
  return selected;
}

// Appends each tile's groups. The selected items never overtake the reading, so they can be written
// in place. How many will come is not known, so only a buffer's room can be scribbled on.
template <class Target>
class appender final : public group_receiver {
 public:
  appender(const opaque_items& job, const Target& for_rest) : job_(job), for_rest_(for_rest) {}

  [[nodiscard]] destination next(group side) const override {
    if (side == group::selected) return job_.locate(side, selected_, 0);
    return for_rest_.locate(side, rest_,
                            std::is_same_v<Target, item_buffer> ? job_.size - rest_ : 0);
  }

  void receive(item_run selected, item_run rest) override {
    deliver(job_, group::selected, selected_, selected);
    deliver(for_rest_, group::rest, rest_, rest);
    selected_ += selected.count;
    rest_ += rest.count;
  }

  [[nodiscard]] size_t selected() const { return selected_; }
  [[nodiscard]] size_t rest() const { return rest_; }

 private:
  const opaque_items& job_;
  const Target& for_rest_;
  size_t selected_ = 0;
  size_t rest_ = 0;
};

}  // namespace

size_t partition_opaque_items(const cpu& on, const opaque_items& job, bool in_place) {
  if (!in_place || job.size == 0) return in_two_passes(on, job, job, true);
  if (!has_at_most(2, on, job)) return through_a_buffer(on, job, true);
  const item_buffer rest(job);
  appender writer(job, rest);
  const auto put_back = [&] {
    job.write(group::rest, writer.selected(), rest.read(0, writer.rest()));
  };
  try {
    job.split(0, job.size, writer);
  } catch (...) {
    put_back();  // a predicate that throws must lose no item
    throw;
  }
  put_back();
  return writer.selected();
}

size_t split_opaque_items(const cpu& on, const opaque_items& job, bool in_place) {
  if (!has_at_most(in_place ? 2 : 1, on, job)) {
    return in_place ? through_a_buffer(on, job, false) : in_two_passes(on, job, job, false);
  }
  appender writer(job, job);
  job.split(0, job.size, writer);
  return writer.selected();
}

}  // namespace lanewise::detail
