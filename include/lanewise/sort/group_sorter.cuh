// The sorts of a warp and of a block, for use inside your own kernel.
#pragma once

#include "lanewise/sort/options.hpp"
#include "lanewise/sort/stable_team.cuh"

namespace lanewise {

/// Sorts the keys that `Threads` threads hold, `Items` each, in the order of `lw::sort`. Key i of
/// the group's thread t is at position `t * Items + i`, before and after. Only the first `count`
/// positions are sorted; the rest are neither read nor written.
///
/// The group is one warp, or the whole of a one-dimensional block. Declare its sorter `__shared__`,
/// and have all its threads make each call, with the same `count` and `options`. Calls may follow
/// one another without a barrier. Give the kernel `__launch_bounds__`, or a large block may need
/// more registers than there are.
template <class Key, unsigned Threads, int Items>
class group_sorter {
  static_assert(detail::number<Key>, "lanewise: a sort's keys must be integers or floats");
  static_assert(Threads % 32 == 0 && Threads >= 32 && Threads <= 1024,
                "lanewise::group_sorter: a group is 1 to 32 whole warps");
  static_assert(Items >= 1 && Items <= 32, "lanewise::group_sorter: a thread holds 1 to 32 keys");

 public:
  static constexpr unsigned capacity = Threads * Items;

  __device__ void sort(Key (&keys)[Items], unsigned count = capacity, sort_options options = {}) {
    sort_in_shared(keys, count, options, [&](const team& crew, order /*order*/) {
      detail::sort_segment(crew, words_, exchange_.words);
    });
  }

  /// A stable sort that also gives the position that each key came from.
  __device__ void argsort(Key (&keys)[Items], int (&positions)[Items], unsigned count = capacity,
                          sort_options options = {}) {
    sort_in_shared(keys, count, options, [&](const team& crew, order by) {
      const detail::stable_tile<word> tile{words_, sources_, exchange_.packed, ends_};
      detail::stable_team_sort(crew, by, tile).run(0);
    });
    for_each_key(count, [&](int i, unsigned place) { positions[i] = sources_[place]; });
  }

 private:
  using word = detail::word_t<Key>;
  using order = detail::sort_order<Key>;
  static constexpr int slots = detail::greater(Items, 2);
  using team = detail::team<slots, Threads>;

  // Calls `use(i, place)` for each of this thread's keys. No other thread touches those places
  // outside `sort_words`.
  template <class Use>
  __device__ __forceinline__ static void for_each_key(unsigned count, const Use& use) {
    const unsigned first = threadIdx.x % Threads * Items;
#pragma unroll
    for (int i = 0; i < Items; ++i) {
      if (first + i < count) use(i, detail::skewed(first + i));
    }
  }

  template <class SortWords>
  __device__ __forceinline__ void sort_in_shared(Key (&keys)[Items], unsigned count,
                                                 sort_options options,
                                                 const SortWords& sort_words) {
    const order by(options.descending);
    const unsigned length = detail::lesser(count, capacity);
    const unsigned size = detail::team_size<slots>(length);
    const team crew(0, threadIdx.x % Threads < size ? length : 0, size, size);
    const auto sync = [] { Threads == detail::warp_size ? __syncwarp() : __syncthreads(); };

    for_each_key(count, [&](int i, unsigned place) { words_[place] = by.encode(keys[i]); });
    sync();
    sort_words(crew, by);
    sync();
    for_each_key(count, [&](int i, unsigned place) {
      keys[i] = by.decode(static_cast<detail::bits_t<Key>>(words_[place]));
    });
  }

  static constexpr unsigned exchanged = Threads > detail::warp_size ? detail::skewed(Threads* slots)
                                                                    : 1;

  word words_[detail::skewed(capacity)];
  std::uint16_t sources_[detail::skewed(capacity)];
  union {
    word words[exchanged];
    unsigned packed[exchanged];
  } exchange_;
  detail::warp_ends<word> ends_[Threads / detail::warp_size];
};

template <class Key, int Items>
using warp_sorter = group_sorter<Key, 32, Items>;

template <class Key, unsigned Threads, int Items>
using block_sorter = group_sorter<Key, Threads, Items>;

}  // namespace lanewise
