// A team's stable sort, at little more than the price of sorting 32-bit words.
//
// The network sorts words that hold a digit of a key above its slot, and so sorts stably by that
// digit. The first digit is the leading bits of the key's distance from the segment's least. That
// leaves few keys out of order, and none far from its place, so swapping neighbours ends the job.
// Where it does not, the keys are sorted by each digit from the lowest up: two more passes for
// 32-bit keys, and at most four for 64-bit ones.
#pragma once

#include "lanewise/core/key_order.hpp"
#include "lanewise/sort/team_sort.cuh"

namespace lanewise::detail {

template <class Word>
struct slotted_word {
  Word word;
  unsigned slot;
};

// What a warp tells the others of its team: its two ends.
template <class Word>
struct warp_ends {
  slotted_word<Word> low;
  slotted_word<Word> high;
};

// The shared memory of a stable sort. Only teams of many warps use the last two.
template <class Word>
struct stable_tile {
  Word* words;
  std::uint16_t* sources;
  unsigned* exchange;
  warp_ends<Word>* ends;  // one for each warp
};

template <class Team, class Key>
class stable_team_sort {
  using word = word_t<Key>;
  static constexpr int slots = Team::items;
  static_assert(slots >= 2, "a thread's two ends are two slots");

 public:
  __device__ stable_team_sort(const Team& crew, sort_order<Key> order,
                              const stable_tile<word>& tile)
      : crew_(crew),
        ties_(order.ties()),
        tile_(tile),
        slot_bits_(bit_width(greater(crew.length, 1) - 1)) {}

  // Sorts each team's segment of the tile's words, and sets each one's source to `origin` plus the
  // slot that it came from.
  __device__ __forceinline__ void run(unsigned origin) {
    const int digit_bits = 32 - slot_bits_;
    int top_shift = 0;
#pragma unroll 1
    for (int pass = 0;; ++pass) {
      read_words();
      if (pass == 0) top_shift = greater(bit_width(measure_range()) - digit_bits, 0);
      // A team that is done while another is not repeats its last pass, which changes nothing.
      const int shift = pass == 0 ? top_shift : lesser((pass - 1) * digit_bits, top_shift);
      sort_by_digit(shift);
      const bool sorted =
          pass == 0 ? !crew_.any(top_shift != 0) || repair() : !crew_.any(shift != top_shift);
      write_words(pass == 0, origin);
      if (sorted) return;
      crew_.sync();
    }
  }

 private:
  static constexpr word padding = ~word{0};

  [[nodiscard]] __device__ word tied(word held) const {
    return ties_(static_cast<bits_t<Key>>(held));
  }

  // Calls `use(i, place)` with the place that each of this thread's words came from.
  template <class Use>
  __device__ __forceinline__ void for_each_source(const Use& use) const {
    const unsigned filled = crew_.filled_bits();
#pragma unroll
    for (int i = 0; i < slots; ++i) {
      if ((filled & 1U << i) != 0) use(i, crew_.place(slots_[i]));
    }
  }

  // Padding repeats the segment's first word, and so lies within its range.
  __device__ __forceinline__ void read_words() {
    const word first = crew_.length == 0 ? 0 : tied(tile_.words[crew_.place(0)]);
#pragma unroll
    for (word& held : words_) held = first;
    crew_.for_each_filled(tile_.words, [&](int i, word held) { words_[i] = tied(held); });
  }

  // Sets `low_`, and returns how far the greatest word lies above it.
  __device__ __forceinline__ word measure_range() {
    word high = low_ = words_[0];
#pragma unroll
    for (const word held : words_) {
      low_ = lesser(low_, held);
      high = greater(high, held);
    }
    const auto pool_in_warp = [&] {
#pragma unroll 1
      for (unsigned gap = 1; gap < lesser(crew_.widest_in_warp, warp_size); gap *= 2) {
        const unsigned partner = gap < crew_.size ? gap : 0;
        low_ = lesser(low_, __shfl_xor_sync(whole_warp, low_, partner));
        high = greater(high, __shfl_xor_sync(whole_warp, high, partner));
      }
    };
    pool_in_warp();
    if (crew_.spans_warps()) {
      if (lane_index() == 0) tile_.ends[warp_index()] = {{low_}, {high}};
      __syncthreads();
      if (crew_.widest_in_warp > warp_size) {
        if (lane_index() * warp_size < crew_.working) {
          const auto& ends = tile_.ends[warp_index() - crew_.rank / warp_size + lane_index()];
          low_ = ends.low.word;
          high = ends.high.word;
        }
        pool_in_warp();
      }
    }
    return high - low_;
  }

  __device__ __forceinline__ void sort_by_digit(int shift) {
    unsigned packed[slots];
    const unsigned first_slot = afresh(crew_.slot(0));
    const unsigned filled = crew_.filled_bits();
#pragma unroll
    for (int i = 0; i < slots; ++i) {
      const auto digit = static_cast<unsigned>((words_[i] - low_) >> shift);
      packed[i] = (filled & 1U << i) != 0 ? digit * (1U << slot_bits_) + first_slot + i : ~0U;
    }
    sort_in_team(packed, crew_, tile_.exchange);
#pragma unroll
    for (int i = 0; i < slots; ++i) {
      words_[i] = padding;
      slots_[i] = packed[i] & ((1U << slot_bits_) - 1);
    }
    for_each_source([&](int i, unsigned place) { words_[i] = tied(tile_.words[place]); });
  }

  // Swaps neighbours that are out of order, and returns whether that sorted them. Each round moves
  // a key two slots. Longer segments have shorter digits, and so longer runs to put right.
  __device__ __forceinline__ bool repair() {
    const int rounds = 2 + bit_width(crew_.widest * slots) / 2;
#pragma unroll 1
    for (int round = 0;; ++round) {
      bool out_of_order = swap_with_neighbours();
#pragma unroll
      for (int i = 0; i + 1 < slots; ++i) out_of_order |= words_[i + 1] < words_[i];
      if (!crew_.any(out_of_order)) return true;
      // A run that spans all of a thread's slots is too long.
      const bool is_hopeless =
          round == 1 && slots >= 16 && crew_.any(words_[slots - 1] < words_[0]);
      if (round == rounds || is_hopeless) return false;
      if (!out_of_order) continue;
#pragma unroll
      for (int parity = 0; parity < 2; ++parity) {
#pragma unroll
        for (int i = parity; i + 1 < slots; i += 2) {
          const bool swaps = words_[i + 1] < words_[i];
          swap_if(swaps, words_[i], words_[i + 1]);
          swap_if(swaps, slots_[i], slots_[i + 1]);
        }
      }
    }
  }

  template <class T>
  __device__ __forceinline__ static void swap_if(bool swaps, T& a, T& b) {
    const T left = a;
    a = swaps ? b : a;
    b = swaps ? left : b;
  }

  __device__ __forceinline__ bool swap_with_neighbours() {
    const slotted_word<word> first{words_[0], slots_[0]};
    const slotted_word<word> last{words_[slots - 1], slots_[slots - 1]};
    const bool has_before = crew_.rank != 0 && crew_.filled() > 0;
    const bool has_after = crew_.filled() > slots;
    slotted_word<word> before{__shfl_up_sync(whole_warp, last.word, 1),
                              __shfl_up_sync(whole_warp, last.slot, 1)};
    slotted_word<word> after{__shfl_down_sync(whole_warp, first.word, 1),
                             __shfl_down_sync(whole_warp, first.slot, 1)};
    if (crew_.spans_warps()) {
      warp_ends<word>* const ends = tile_.ends + warp_index();
      if (lane_index() == 0) ends->low = first;
      if (lane_index() == warp_size - 1) ends->high = last;
      __syncthreads();
      if (lane_index() == 0 && has_before) before = ends[-1].high;
      if (lane_index() == warp_size - 1 && has_after) after = ends[1].low;
    }
    const bool takes_before = has_before && first.word < before.word;
    const bool takes_after = has_after && after.word < last.word;
    words_[0] = takes_before ? before.word : first.word;
    slots_[0] = takes_before ? before.slot : first.slot;
    words_[slots - 1] = takes_after ? after.word : last.word;
    slots_[slots - 1] = takes_after ? after.slot : last.slot;
    return takes_before;
  }

  __device__ __forceinline__ void write_words(bool is_first_pass, unsigned origin) {
    if constexpr (real<Key>) {  // whose ties hide some bits
      for_each_source([&](int i, unsigned place) { words_[i] = tile_.words[place]; });
    }
    if (!is_first_pass) {
      for_each_source([&](int i, unsigned place) { slots_[i] = tile_.sources[place] - origin; });
    }
    crew_.sync();
    crew_.for_each_filled(tile_.words, [&](int i, word& to) { to = words_[i]; });
    crew_.for_each_filled(tile_.sources, [&](int i, std::uint16_t& to) {
      to = static_cast<std::uint16_t>(origin + slots_[i]);
    });
  }

  Team crew_;
  word_ties<bits_t<Key>> ties_;
  stable_tile<word> tile_;
  int slot_bits_;
  word low_ = 0;
  word words_[slots];
  unsigned slots_[slots];  // that the words came from
};

}  // namespace lanewise::detail
