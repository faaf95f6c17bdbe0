// Sizes an index's one allocation and runs its build, for either executor.
#pragma once

#include "lanewise/executors.hpp"
#include "lanewise/search/index_build.hpp"
#include "lanewise/search/plain_table.hpp"

namespace lanewise::detail {

// Falling offsets would let tables overwrite each other's parts, and the GPU cannot refuse them
// without waiting. So three small passes store them, and store all tables as empty if any falls.
template <class Layout>
struct store_offsets {
  enum class pass : std::uint8_t { clear_flag, find_fall, copy };

  Layout layout;
  size_t* offsets;  // and after them, the flag
  pass step;

  LANEWISE_INLINE void operator()(size_t i) const {
    size_t& falls = offsets[layout.count() + 1];
    if (step == pass::clear_flag) falls = 0;
    if (step == pass::find_fall && layout.offset(i + 1) < layout.offset(i)) falls = 1;
    if (step == pass::copy) offsets[i] = falls != 0 ? 0 : layout.offset(i);
  }
};

// What a search and a build cost on one back end, in any one unit of time.
struct search_costs {
  double to_start_build;
  double to_index_key;
  double per_cached_step;  // of a binary search
  double per_far_step;
  int cached_steps;
  int steps_of_index;  // an indexed search takes as long as this many cached steps

  // Whether building an index for this one call is faster than searching without.
  template <class Keys, class Layout>
  [[nodiscard]] bool favour_index(const plain_tables<Keys, Layout>& tables, size_t queries) const {
    const size_t keys = tables.key_count();
    if (tiny_tiles) return queries > keys / 2;
    const size_t usual_size = keys / greater(tables.layout.count(), 1);
    if (!has_model(usual_size)) return false;
    const int steps = bit_width(usual_size);
    const double saved = per_cached_step * (lesser(steps, cached_steps) - steps_of_index) +
                         per_far_step * greater(steps - cached_steps, 0);
    return saved * static_cast<double>(queries) >
           to_start_build + to_index_key * static_cast<double>(keys);
  }
};

// The allocation is:  parts | words | offsets
template <class Keys, class Layout>
class index_plan {
 public:
  using word = word_t<typename Keys::value_type>;

  explicit index_plan(const plain_tables<Keys, Layout>& tables) : tables_(tables) {
    const index_layout<word> longest(tables.layout.longest());
    const bool lone = !is_ragged<Layout> && tables.layout.count() == 1;
    bytes_per_key_ = longest.bytes_per_key();
    words_at_ =
        round_up(lone ? longest.bytes() : tables.key_count() * bytes_per_key_, longest.alignment);
    offsets_at_ = round_up(words_at_ + tables.key_count() * sizeof(word), sizeof(size_t));
  }

  // Never 0, so that even an empty index has an address that tells where it lives.
  [[nodiscard]] size_t bytes() const {
    return offsets_at_ +
           ((is_ragged<Layout> ? tables_.layout.count() + 1 : 0) + 1) * sizeof(size_t);
  }

  // `memory` holds `bytes()`, aligned to 32.
  template <class Executor>
  index_storage<word> build(const Executor& on, char* memory) const {
    const Layout& layout = tables_.layout;
    const size_t keys = tables_.key_count();
    auto* offsets = is_ragged<Layout> ? reinterpret_cast<size_t*>(memory + offsets_at_) : nullptr;
    const row_layout rows{layout.count(), layout.longest(), divisor(layout.longest())};
    const index_storage<word> index{
        reinterpret_cast<word*>(memory + words_at_), keys, {offsets, rows}, memory, bytes_per_key_};
    if constexpr (is_ragged<Layout>) {
      using store = store_offsets<Layout>;
      for_each(on, 1, store{layout, offsets, store::pass::clear_flag});
      for_each(on, layout.count(), store{layout, offsets, store::pass::find_fall});
      for_each(on, layout.count() + 1, store{layout, offsets, store::pass::copy});
    }
    for_each(on, keys, write_words<Keys, word>{tables_.keys, index});
    if (bytes_per_key_ == 0) return index;

    // A directory worker starts with a search from afar, so its run is as long as the executor can
    // afford: that keeps the pass linear.
    const size_t run = lesser(keys / workers_to_fill(on) + 1, shortest_compact_table);
    const int stride_bits = bit_width(run) - 1;
    const size_t workers = divide_up(keys, 1U << stride_bits);
    for_each(on, workers, fit_models<word>{index, stride_bits});
    for_each(on, workers, write_directories<word>{index, stride_bits});
    return index;
  }

 private:
  plain_tables<Keys, Layout> tables_;
  size_t bytes_per_key_;
  size_t words_at_;
  size_t offsets_at_;
};

// `index[0]`, for a host that may not be able to read the index. Waits for the build.
template <class Executor, class Word>
indexed_table<Word> first_table(const Executor& on, index_storage<Word> index) {
  size_t ends[2] = {};
  if (index.layout.offsets != nullptr && index.layout.count() != 0) {
    for (int i = 0; i < 2; ++i) ends[i] = fetch(on, index.layout.offsets + i);
    index.layout.offsets = ends;
  }
  indexed_table<Word> table = index.unopened(0);
  if (has_model(table.count)) table.header = fetch(on, table.template part<model_header<Word>>(0));
  wait(on);
  return table;
}

}  // namespace lanewise::detail
