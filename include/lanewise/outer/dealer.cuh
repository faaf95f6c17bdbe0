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

LANEWISE_INLINE size_t pieces_in(size_t columns, unsigned piece) {
  return piece == 1 ? columns : greater((columns + piece - 1) / piece, 1);
}

// What a lane is given at a step. At most one of the flags is set.
struct slot {
  bool has_pairs;
  bool closes;
  size_t number;
  size_t segment;
  size_t segment_start;  // the number of its first slot
  size_t first_row;      // of the segment
  extent columns;        // of the segment
  size_t row;            // in `a`
  size_t column;         // the piece's first, in `b`
  unsigned piece;        // the most columns that it has

  [[nodiscard]] __device__ size_t columns_left() const {
    return columns.begin + columns.size - column;
  }
  [[nodiscard]] __device__ unsigned size() const {
    return has_pairs ? static_cast<unsigned>(lesser(columns_left(), piece)) : 0;
  }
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
template <class Product>
class even_dealer {
 public:
  even_dealer(const Product& pairs, unsigned piece)
      : piece_(piece),
        pieces_(pieces_in(pairs.columns.longest(), piece)),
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
      const size_t first_row = pairs.rows[segment].begin;
      const extent columns = pairs.columns[segment];
      body(slot{number < end && !is_last, number < end && is_last, number, segment, number - local,
                first_row, columns, first_row + row,
                columns.begin + (local - row * pieces_) * piece_, piece_});
    }
  }

 private:
  unsigned piece_;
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
    return falls ? spoilt_sum : rows[segment].size * pieces_in(columns[segment].size, Piece) + 1;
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
    __shared__ entry all_entries[dealt_threads];
    entry* entries = all_entries + warp_index() * warp_size;
    size_t first = chunks().first();
    const size_t end = chunks().end();
    if (first == end) return;
    size_t window = window_of(first);
#pragma unroll 1
    for (size_t start = starts[window]; first < end && window < windows;) {
      const size_t after = open(pairs, window, start, entries[lane_index()]);
      const size_t next_start = value_in_lane(after, warp_size - 1);

      // Steps count slots from `first`, in 32 bits.
      const auto count =
          static_cast<unsigned>(lesser(lesser(next_start, end) - first, most_at_once));
      const auto last = static_cast<unsigned>(lesser(after - 1 - first, most_at_once + warp_size));
      unsigned closed = __popc(__ballot_sync(whole_warp, after <= first));
#pragma unroll 1
      for (unsigned step = 0; step < count; step += warp_size) {
        const unsigned closing = warp_or(__funnelshift_lc(0U, 1U, last - step));
        const unsigned mine = (closed + votes_below(closing)) % warp_size;
        closed += __popc(closing);
        const bool is_live = step + lane_index() < count;
        const bool is_last = (closing & 1U << lane_index()) != 0;
        slot given{is_live && !is_last, is_live && is_last, first + (step + lane_index()),
                   window * warp_size + mine};
        entries[mine].place(given);
        body(given);
      }
      first += count;
      if (first == next_start) start = next_start, ++window;
    }
  }

 private:
  static constexpr unsigned most_at_once = 1U << 30;

  struct alignas(16) entry {
    size_t start;
    unsigned pieces;
    unsigned reciprocal;  // of the pieces, rounded down; 0 if the slots need more than 32 bits
    size_t first_row;
    extent columns;

    __device__ __forceinline__ void place(slot& given) const {
      const auto local = static_cast<unsigned>(given.number - start);
      unsigned row = multiply_high(local, reciprocal);
      unsigned piece = local - row * pieces;
      if (piece >= pieces) piece -= pieces, ++row;
      given.piece = Piece;
      given.segment_start = start;
      given.first_row = first_row;
      given.columns = columns;
      given.row = first_row + row;
      given.column = columns.begin + size_t{piece} * Piece;
      if (reciprocal == 0) {
        const size_t all = pieces_in(columns.size, Piece);
        const size_t rows = (given.number - start) / all;
        given.row = first_row + rows;
        given.column = columns.begin + (given.number - start - rows * all) * Piece;
      }
    }
  };

  // Each lane writes the entry of its segment, and returns the number of the slot after it.
  __device__ __forceinline__ static size_t open(const Product& pairs, size_t window, size_t start,
                                                entry& mine) {
    const size_t segment = lesser(window * warp_size + lane_index(), pairs.segments() - 1);
    const extent rows = pairs.rows[segment];
    const extent columns = pairs.columns[segment];
    prefetch_item(pairs.a, rows.begin);
    prefetch_item(pairs.b, columns.begin);
    if constexpr (is_ragged<decltype(pairs.rows)>)
      prefetch_item(pairs.rows.offsets, segment + 2 * warp_size);
    if constexpr (is_ragged<decltype(pairs.columns)>)
      prefetch_item(pairs.columns.offsets, segment + 2 * warp_size);
    const size_t pieces = pieces_in(columns.size, Piece);
    const size_t slots = segment == window * warp_size + lane_index() ? rows.size * pieces + 1 : 0;
    const size_t after = start + (__any_sync(whole_warp, slots >> 26 != 0)
                                      ? warp_running_sum(slots)
                                      : warp_running_sum(static_cast<unsigned>(slots)));
    const unsigned few = greater(static_cast<unsigned>(pieces), 1);
    __syncwarp();
    mine = {after - slots, few, slots >> 32 != 0 ? 0 : ~0U / few, rows.begin, columns};
    __syncwarp();
    return after;
  }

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

// Calls `use(dealer, blocks)`, which launches kernels of that many blocks. Even segments
// may have shorter pieces.
template <unsigned Piece, class Product, class Use>
void with_dealer(const gpu& on, const Product& pairs, const Use& use, unsigned even_piece = Piece) {
  constexpr size_t slots_for_one_block = 1024;
  // The first number fills a device. More blocks even out slots of unlike cost, if there are many.
  constexpr size_limit usual_blocks{1024, 3};
  constexpr size_limit most_dealt_blocks{4096, 3};
  constexpr size_limit good_slots_for_block{8192, 1};
  const unsigned piece = Product::even ? even_piece : Piece;
  const size_t most =
      pairs.most_pairs() / piece + pairs.segments() + (Piece == 1 ? 0 : pairs.a.size());
  const size_t likely = Product::even ? most : 4 * (pairs.a.size() + pairs.b.size());
  const size_t blocks = most <= slots_for_one_block
                            ? 1
                            : lesser(lesser(most / dealt_threads, most_dealt_blocks()),
                                     greater(likely / good_slots_for_block(), usual_blocks()));
  if constexpr (Product::even) {
    use(even_dealer<Product>(pairs, piece), blocks);
  } else {
    const size_t windows = divide_up(pairs.segments(), warp_size);
    const device_scratch<size_t> starts(on, room_for_sums(windows));
    running_sums<warp_size>(on, pairs.segments(),
                            slots_of_segment<decltype(pairs.rows), decltype(pairs.columns), Piece>{
                                pairs.rows, pairs.columns},
                            starts.data());
    use(ragged_dealer<Product, Piece>{starts.data(), windows}, blocks);
  }
}

}  // namespace lanewise::detail
