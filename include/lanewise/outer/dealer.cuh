// Deals the work of any segments evenly to warps, and to their lanes 32 slots at a step.
//
// A row's columns are cut into pieces of up to `Piece`. A segment has a slot for each piece of each
// row, and then one that closes it, so that empty segments too are shared out. With a `Piece` of 1
// a slot is a pair. With more, a row without columns still has one piece.
#pragma once

#include "lanewise/gpu/running_sums.cuh"
#include "lanewise/outer/product.hpp"

namespace lanewise::detail {

inline constexpr unsigned dealt_threads = 256;
inline constexpr unsigned dealt_warps = dealt_threads / warp_size;

template <unsigned Piece>
LANEWISE_INLINE size_t pieces_in(size_t columns) {
  return Piece == 1 ? columns : greater((columns + Piece - 1) / Piece, 1);
}

// What a lane is given at a step. At most one of the flags is set.
struct slot {
  bool has_pairs;
  bool closes;
  size_t number;
  size_t segment;
  size_t segment_start;  // the number of its first slot
  size_t first_row;      // of the segment, in `a`
  extent columns;        // of the segment
  size_t row;            // within the segment
  size_t piece;
};

// Each warp of the grid has a chunk of the slots.
struct warp_chunks {
  __device__ explicit warp_chunks(size_t slots) : slots(slots) {
    const unsigned in_a_step = gridDim.x * dealt_threads;
    size = (slots + in_a_step - 1) / in_a_step * warp_size;
  }

  [[nodiscard]] __device__ static unsigned mine() {
    return blockIdx.x * dealt_warps + warp_index();
  }
  [[nodiscard]] __device__ size_t first() const { return lesser(mine() * size, slots); }
  [[nodiscard]] __device__ size_t end() const { return lesser(first() + size, slots); }

  size_t slots;
  size_t size;
};

// For segments of one shape.
template <class Product, unsigned Piece>
class even_dealer {
 public:
  explicit even_dealer(const Product& pairs)
      : pieces_(pieces_in<Piece>(pairs.columns.longest())),
        per_segment_(pairs.rows.longest() * pieces_ + 1),
        slots_(pairs.segments() * per_segment_),
        by_pieces_(pieces_),
        by_segment_(per_segment_) {}

  [[nodiscard]] __device__ warp_chunks chunks() const { return warp_chunks(slots_); }

  // The whole warp calls `body(slot)` at each step.
  template <class Body>
  __device__ __forceinline__ void deal(const Product& pairs, const Body& body) const {
    const size_t end = chunks().end();
#pragma unroll 1
    for (size_t first = chunks().first(); first < end; first += warp_size) {
      const size_t number = first + lane_index();
      const size_t segment = Product::batched ? number / by_segment_ : 0;
      const size_t local = number - segment * per_segment_;
      const size_t row = local / by_pieces_;
      const bool is_last = local == per_segment_ - 1;
      body(slot{number < end && !is_last, number < end && is_last, number, segment, number - local,
                pairs.rows[segment].begin, pairs.columns[segment], row, local - row * pieces_});
    }
  }

 private:
  size_t pieces_;
  size_t per_segment_;
  size_t slots_;
  divisor by_pieces_;
  divisor by_segment_;
};

// Offsets that fall make segments overlap, and could then ask for any amount of work.
template <class Rows, class Columns, unsigned Piece>
struct slots_of_segment {
  Rows rows;
  Columns columns;

  __device__ size_t operator()(size_t segment) const {
    const bool falls = rows.offset(segment + 1) < rows.offset(segment) ||
                       columns.offset(segment + 1) < columns.offset(segment);
    return falls ? spoilt_sum : rows[segment].size * pieces_in<Piece>(columns[segment].size) + 1;
  }
};

// For ragged segments. A warp keeps a window of 32 of them in shared memory.
template <class Product, unsigned Piece>
struct ragged_dealer {
  const size_t* starts;  // of each window, and then the number of slots
  size_t windows;

  [[nodiscard]] __device__ warp_chunks chunks() const {
    return warp_chunks(starts[windows] == spoilt_sum ? 0 : starts[windows]);
  }

  template <class Body>
  __device__ __forceinline__ void deal(const Product& pairs, const Body& body) const {
    __shared__ entry entries[dealt_threads];
    size_t first = chunks().first();
    const size_t end = chunks().end();
    if (first == end) return;
    size_t window = window_of(first);
#pragma unroll 1
    for (size_t start = starts[window]; first < end && window < windows; ++window) {
      const size_t segment = window * warp_size + lane_index();
      const bool exists = segment < pairs.segments();
      const extent rows = exists ? pairs.rows[segment] : extent{};
      const extent columns = exists ? pairs.columns[segment] : extent{};
      const size_t pieces = pieces_in<Piece>(columns.size);
      const size_t slots = exists ? rows.size * pieces + 1 : 0;
      const size_t after = start + warp_running_sum(slots);
      const auto few = static_cast<unsigned>(pieces);
      __syncwarp();
      entries[threadIdx.x] = {after - slots, rows.begin, columns, few,
                              slots >> 32 != 0 || slots <= 1 ? 0 : ~0U / few};
      __syncwarp();

      start = value_in_lane(after, warp_size - 1);
      const size_t stop = lesser(start, end);
      unsigned closed = __popc(__ballot_sync(whole_warp, after <= first));
#pragma unroll 1
      for (; first < stop; first += warp_size) {
        const size_t ahead = after - 1 - first;
        const unsigned closing = warp_or(ahead < warp_size ? 1U << ahead : 0);
        const unsigned mine = (closed + votes_below(closing)) % warp_size;
        closed += __popc(closing);
        const size_t number = first + lane_index();
        const bool is_last = (closing >> lane_index() & 1) != 0;
        slot given{number < stop && !is_last, number < stop && is_last, number,
                   window * warp_size + mine};
        entries[warp_index() * warp_size + mine].place(given);
        body(given);
      }
      first = stop;
    }
  }

 private:
  struct alignas(8) entry {
    size_t start;
    size_t first_row;
    extent columns;
    unsigned pieces;
    unsigned reciprocal;  // of the pieces, rounded down; 0 if the slots need more than 32 bits

    __device__ __forceinline__ void place(slot& given) const {
      given.segment_start = start;
      given.first_row = first_row;
      given.columns = columns;
      const size_t local = given.number - start;
      if (given.has_pairs && reciprocal == 0) {
        given.row = local / pieces_in<Piece>(columns.size);
        given.piece = local - given.row * pieces_in<Piece>(columns.size);
      } else {
        unsigned row = multiply_high(static_cast<unsigned>(local), reciprocal);
        unsigned piece = static_cast<unsigned>(local) - row * pieces;
        if (piece >= pieces) piece -= pieces, ++row;
        given.row = row;
        given.piece = piece;
      }
    }
  };

  // The warp tries 32 places at a step.
  [[nodiscard]] __device__ size_t window_of(size_t number) const {
    size_t low = 0;
#pragma unroll 1
    for (int bits = (bit_width(windows) - 1) / 5 * 5; bits >= 0; bits -= 5) {
      const size_t tried = low + (size_t{lane_index()} << bits);
      const unsigned reached =
          __ballot_sync(whole_warp, tried < windows && starts[tried] <= number);
      low += size_t{__popc(reached) - 1U} << bits;
    }
    return low;
  }
};

// Calls `use(dealer, blocks)`, which launches kernels of that many blocks.
template <unsigned Piece, class Product, class Use>
void with_dealer(const gpu& on, const Product& pairs, const Use& use) {
  // More blocks than a device holds at once even out slots of unlike cost. Where the host has only
  // a bound on the work and the inputs are small, they would mostly be idle.
  constexpr size_limit most_dealt_blocks{4096, 3};
  constexpr size_t fewest_slots_for_block = Piece == 1 ? 4 * dealt_threads : dealt_threads;
  const size_t slots =
      pairs.most_pairs() / Piece + pairs.segments() + (Piece == 1 ? 0 : pairs.a.size());
  const bool few_items = !Product::even && pairs.a.size() + pairs.b.size() < size_t{1} << 20;
  const size_t blocks = lesser(slots / fewest_slots_for_block + 1,
                               lesser(most_dealt_blocks(), few_items ? 1024 : ~0U));
  if constexpr (Product::even) {
    use(even_dealer<Product, Piece>(pairs), blocks);
  } else {
    const size_t windows = divide_up(pairs.segments(), warp_size);
    const device_scratch<size_t> starts(on, windows + 1);
    running_sums<warp_size>(on, pairs.segments(),
                            slots_of_segment<decltype(pairs.rows), decltype(pairs.columns), Piece>{
                                pairs.rows, pairs.columns},
                            starts.data());
    use(ragged_dealer<Product, Piece>{starts.data(), windows}, blocks);
  }
}

}  // namespace lanewise::detail
