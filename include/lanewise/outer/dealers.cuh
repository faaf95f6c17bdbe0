// The two ways to deal slots: by division where segments have one shape, and else by running sums.
#pragma once

#include "lanewise/gpu/running_sums.cuh"
#include "lanewise/outer/slots.cuh"

namespace lanewise::detail {

// For segments of one shape. It closes them all.
template <class Product, class Rule>
class even_dealer {
 public:
  even_dealer(const Product& pairs, unsigned piece)
      : piece_(piece),
        pieces_(Rule::pieces(pairs.columns.longest(), piece)),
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

// Offsets that fall make segments overlap, and could then ask for any amount of work. Those, and
// more pairs than can be numbered, leave no slots at all.
template <class Rows, class Columns, class Rule>
struct slots_of_segment {
  Rows rows;
  Columns columns;

  __device__ size_t operator()(size_t segment) const {
    const bool falls = rows.offset(segment + 1) < rows.offset(segment) ||
                       columns.offset(segment + 1) < columns.offset(segment);
    const bool overflows = uint128{rows[segment].size} * columns[segment].size >> 62 != 0;
    return falls || overflows ? spoilt_sum : Rule::slots(rows[segment].size, columns[segment].size);
  }
};

// The number of the first slot of every so many segments, as `running_sums` gives them.
template <unsigned Every, class Rule, class Product>
void sum_slots(const gpu& on, const Product& pairs, size_t* starts) {
  using slots = slots_of_segment<decltype(pairs.rows), decltype(pairs.columns), Rule>;
  running_sums<Every>(on, pairs.segments(), slots{pairs.rows, pairs.columns}, starts);
}

// For ragged segments. A warp keeps a window of 32 of them in shared memory.
template <class Product, class Rule>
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
        const bool closes = Rule::closes_all ? is_last : entries[mine].pieces == 0;
        slot given{is_live && !closes, is_live && closes, first + (step + lane_index()),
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
    unsigned pieces;      // 0 if the only slot closes it
    unsigned reciprocal;  // of the pieces, rounded down; 0 if the slots need more than 32 bits
    size_t first_row;
    extent columns;

    __device__ __forceinline__ void place(slot& given) const {
      const auto local = static_cast<unsigned>(given.number - start);
      unsigned row = multiply_high(local, reciprocal);
      unsigned piece = local - row * pieces;
      if (piece >= pieces) piece -= pieces, ++row;
      given.piece = Rule::piece;
      given.segment_start = start;
      given.first_row = first_row;
      given.columns = columns;
      given.row = first_row + row;
      given.column = columns.begin + size_t{piece} * Rule::piece;
      if (reciprocal == 0) {
        const size_t all = Rule::pieces(columns.size);
        const size_t rows = (given.number - start) / all;
        given.row = first_row + rows;
        given.column = columns.begin + (given.number - start - rows * all) * Rule::piece;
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
    prefetch_offsets(pairs.rows, segment + 2 * warp_size);
    prefetch_offsets(pairs.columns, segment + 2 * warp_size);
    const size_t pieces = Rule::pieces(columns.size);
    const size_t slots =
        segment == window * warp_size + lane_index() ? Rule::slots(rows.size, columns.size) : 0;
    const size_t after = start + (__any_sync(whole_warp, slots >> 26 != 0)
                                      ? warp_running_sum(slots)
                                      : warp_running_sum(static_cast<unsigned>(slots)));
    const unsigned few = rows.size == 0 ? 0 : static_cast<unsigned>(lesser(pieces, ~0U));
    __syncwarp();
    mine = {after - slots, few, slots >> 32 != 0 ? 0 : ~0U / greater(few, 1), rows.begin, columns};
    __syncwarp();
    return after;
  }

  template <class Layout>
  __device__ static void prefetch_offsets(const Layout& layout, [[maybe_unused]] size_t segment) {
    if constexpr (is_ragged<Layout>) prefetch_item(layout.offsets, segment);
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
template <class Rule, class Product, class Use>
void with_dealer(const gpu& on, const Product& pairs, const Use& use,
                 unsigned even_piece = Rule::piece) {
  constexpr size_t slots_for_one_block = 1024;
  // The first number fills a device. More blocks even out slots of unlike cost, if there are many.
  constexpr size_limit usual_blocks{1024, 3};
  constexpr size_limit most_dealt_blocks{4096, 3};
  constexpr size_limit good_slots_for_block{8192, 1};
  const unsigned piece = Product::even ? even_piece : Rule::piece;
  const size_t most =
      pairs.most_pairs() / piece + pairs.segments() + (piece == 1 ? 0 : pairs.a.size());
  // The host has only that bound for ragged segments, which are most often small.
  const size_t likely = Product::even ? most : 4 * (pairs.a.size() + pairs.b.size());
  size_t blocks =
      greater(likely / good_slots_for_block(), lesser(usual_blocks(), likely / 128 + 1));
  blocks = lesser(lesser(blocks, most_dealt_blocks()),
                  most <= slots_for_one_block ? 1 : most / dealt_threads);
  if constexpr (Product::even) {
    use(even_dealer<Product, Rule>(pairs, piece), blocks);
  } else {
    const size_t windows = divide_up(pairs.segments(), warp_size);
    const device_scratch<size_t> starts(on, room_for_sums(windows));
    sum_slots<warp_size, Rule>(on, pairs, starts.data());
    use(ragged_dealer<Product, Rule>{starts.data(), windows}, blocks);
  }
}

}  // namespace lanewise::detail
