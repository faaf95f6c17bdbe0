// Sorting on the CPU. Only the reading and the writing depend on the caller's types.
#pragma once

#include "lanewise/core/segment_layouts.hpp"
#include "lanewise/cpu/deal.hpp"
#include "lanewise/cpu/tiles.hpp"
#include "lanewise/cpu/vectorized.hpp"
#include "lanewise/sort/job.hpp"
#include "lanewise/sort/word_segments.hpp"

namespace lanewise::detail {

template <class Job>
class typed_payload final : public opaque_payload {
  using item_type = typename Job::item;

 public:
  explicit typed_payload(const Job& job)
      : opaque_payload(size_of<item_type>, Job::has_values, job.has_local_positions()), job_(job) {}

  void hold(size_t first, size_t count, size_t segment_begin, const size_t* places,
            void* held) const override {
    auto* to = static_cast<item_type*>(held);
    const auto load = [=, this](size_t i) { return job_.payload.load(first + i, segment_begin); };
    if (places == nullptr) return vectorized([=] { generate(to, count, load); });
    for (size_t i = 0; i < count; ++i)
      store_in_stream(dense_array<item_type>{to}, places[i], load(i));
  }

  void write(size_t first, size_t count, const void* held, const size_t* sources) const override {
    if (const auto* items = static_cast<const item_type*>(held)) {
      store_run(job_.payload.out, first, count, [=](size_t i) { return items[sources[i]]; });
    } else if constexpr (!Job::has_values) {
      vectorized([=, this, origin = has_local_positions ? 0 : first] {
        store_run(job_.payload.out, first, count,
                  [=](size_t i) { return static_cast<item_type>(origin + sources[i]); });
      });
    }
  }

 private:
  const Job& job_;
};

template <class Job, class Layout>
class encoded_segments final : public word_segments<typename Job::word> {
  using word = typename Job::word;

 public:
  encoded_segments(const Job& job, const Layout& layout) : job_(job), layout_(layout) {
    this->segments = layout.count();
    this->row_length = is_ragged<Layout> ? 0 : layout.longest();
    this->writes_keys = Job::writes_keys;
  }

  void read_offsets(size_t first, size_t count, size_t* offsets) const override {
    generate(offsets, count, [&](size_t i) { return layout_.offset(first + i); });
  }

  void read(size_t first, size_t count, word* words) const override {
    vectorized([=, this] {
      load_run(job_.keys, first, count, words,
               [order = job_.order](const auto& key) { return order.encode(key); });
    });
    prefetch_run(job_.keys, first + count, count);
  }

  void write(size_t first, size_t count, const word* words) const override {
    vectorized([=, this] {
      store_run(job_.out, first, count,
                [words, order = job_.order](size_t i) { return order.decode(words[i]); });
    });
    prefetch_run(job_.out, first + count, count);
  }

 private:
  const Job& job_;
  const Layout& layout_;
};

template <class Job, class Layout>
void sort_segments(const cpu& on, const Job& job, const Layout& layout) {
  encoded_segments words(job, layout);
  if constexpr (Job::stable) {
    const typed_payload payload(job);
    words.payload = &payload;
    words.ties = job.order.ties();
    sort_word_segments(on, words);
  } else {
    sort_word_segments(on, words);
  }
}

}  // namespace lanewise::detail
