// A team is the neighbouring threads that sort one segment: a lane, part of a warp, or many warps.
#pragma once

#include "lanewise/gpu/registers.cuh"

namespace lanewise::detail {

// The size of the team whose threads, with `Items` slots each, hold `length` items.
template <int Items>
LANEWISE_INLINE unsigned team_size(unsigned length) {
  return 1U << bit_width((greater(length, 1) - 1) / Items);
}

// Of a team of many warps, those that would hold only padding sit out, and need not exist.
template <int Items>
LANEWISE_INLINE unsigned working_threads(unsigned size, unsigned length) {
  constexpr unsigned per_warp = warp_size * Items;
  return size <= warp_size ? size : (length + per_warp - 1) / per_warp * warp_size;
}

// `Mixed` teams, of unlike size, work side by side, the larger in the lower threads, so that each
// starts at a multiple of its size. If any is larger than a warp, the whole block makes each call
// together; else each warp does.
template <int Items, unsigned MostThreads, bool Mixed = false>
struct team {
  static constexpr int items = Items;
  static constexpr int most_warps = MostThreads / warp_size;
  static constexpr bool mixed = Mixed;

  unsigned begin;   // of the segment, in its tile
  unsigned length;  // 0 for a thread with nothing to sort
  unsigned size;
  unsigned rank;
  unsigned working;
  unsigned widest_in_warp;  // 0 where the whole warp has nothing to sort
  unsigned widest;          // of the teams that make calls together

  __device__ __forceinline__ team(unsigned segment_begin, unsigned segment_length, unsigned threads,
                                  unsigned widest_in_block)
      : begin(segment_begin),
        size(threads),
        rank(threadIdx.x & (size - 1)),
        working(working_threads<Items>(size, segment_length)) {
    length = rank < working ? segment_length : 0;
    widest_in_warp = __shfl_sync(whole_warp, length == 0 ? 0 : size, 0);
    widest = !Mixed || widest_in_block > warp_size ? widest_in_block : widest_in_warp;
  }

  // This thread has `Items` neighbouring slots. Those past the segment's end are padding.
  [[nodiscard]] __device__ unsigned slot(int i) const { return rank * Items + i; }
  [[nodiscard]] __device__ int filled() const { return static_cast<int>(length - slot(0)); }

  // Where a slot lies in shared memory.
  [[nodiscard]] __device__ unsigned place(unsigned of_slot) const {
    return skewed(begin + of_slot);
  }

  // Bit i says whether slot i is not padding. One instruction turns such bits into seven
  // predicates.
  [[nodiscard]] __device__ __forceinline__ unsigned filled_bits() const {
    return afresh(low_bits(greater(filled(), 0)));
  }

  // Calls `use(i, item)` with the item of `tile` for each of this thread's slots that is not
  // padding. The slots are neighbours there, but for one gap at most.
  template <class T, class Use>
  __device__ __forceinline__ void for_each_filled(T* tile, const Use& use) const {
    const unsigned first = begin + slot(0);
    const unsigned filled = filled_bits();
    const unsigned before_gap = afresh(low_bits(warp_size - first % warp_size));
    const unsigned near = afresh(skewed(first) * unsigned{sizeof(T)});
    const unsigned far = afresh(near + unsigned{sizeof(T)});
    constexpr int batch = 8;  // a byte of each mask
#pragma unroll
    for (int low = 0; low < Items; low += batch) {
      unsigned starts[batch];
#pragma unroll
      for (int i = low; i < lesser(low + batch, Items); ++i) {
        starts[i - low] = afresh((before_gap & 1U << i) != 0 ? near : far);
      }
#pragma unroll
      for (int i = low; i < lesser(low + batch, Items); ++i) {
        T* const start = reinterpret_cast<T*>(reinterpret_cast<char*>(tile) + starts[i - low]);
        if ((filled & 1U << i) != 0) use(i, start[i]);
      }
    }
  }

  [[nodiscard]] __device__ bool spans_warps() const { return widest > warp_size; }
  __device__ void sync() const { spans_warps() ? __syncthreads() : __syncwarp(); }

  // Over all the teams that call together.
  [[nodiscard]] __device__ bool any(bool holds) const {
    return (spans_warps() ? __syncthreads_or(holds) : __any_sync(whole_warp, holds)) != 0;
  }
};

}  // namespace lanewise::detail
