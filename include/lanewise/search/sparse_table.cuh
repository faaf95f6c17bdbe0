// A plain table behind a tree that may leave long runs of keys between its samples.
#pragma once

#include "lanewise/gpu/collectives.cuh"
#include "lanewise/search/bisect.hpp"
#include "lanewise/search/sampled_table.hpp"

namespace lanewise::detail {

// Each step of a binary search through such a run misses L1. A guess takes the keys to be evenly
// spread instead, and reads the two ends of one group of them. It costs the instructions of ten
// steps.
template <class Table>
struct sparse_table : sampled_table<Table> {
  using word = typename Table::word;

  static constexpr std::uint32_t group = 8;
  // Among random keys each guess leaves the root of the error before it. Keys that defy guessing
  // pay for this many, and are then bisected.
  static constexpr int most_guesses = 3;
  // Where guesses start to pay: for a warp whose queries are scattered, and for one whose queries
  // lie within a few runs and so share their misses.
  static constexpr std::uint32_t shortest_guessed_run = 40;
  static constexpr std::uint32_t shortest_guessed_shared_run = 1024;
  static constexpr std::uint32_t few_runs = 16;

  // All lanes must make the call, unless `Count` is 1.
  template <int Count, class TableOf>
  LANEWISE_INLINE static void find(const TableOf& table_of, const word (&bounds)[Count],
                                   sides wanted, bracket<word> (&found)[Count]) {
    const sparse_table& self = table_of(0);
    const bool may_guess = Count > 1 && self.usual_run() >= shortest_guessed_run;
    self.tree.find(bounds, may_guess ? sides{true, true} : wanted, found);
    if (self.holds_all()) return;

    const bool guesses =
        may_guess && (self.usual_run() >= shortest_guessed_shared_run || are_scattered(found));
    // One by one: side by side, the searches would push each other's keys out of L1.
    candidates<std::uint32_t> ranks[Count];
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) {
      ranks[j] = self.run_after(found[j].rank);
      if (guesses) self.narrow(bounds[j], found[j], ranks[j]);
      ranks[j].low =
          rank_between(self.table, bounds[j], ranks[j].low, ranks[j].low + ranks[j].more);
    }
    bracket_each(self, ranks, wanted, found);
  }

 private:
  [[nodiscard]] LANEWISE_INLINE std::uint32_t usual_run() const {
    return (this->spacing >> 32) - 1;
  }

  template <int Count>
  __device__ __forceinline__ static bool are_scattered(const bracket<word> (&found)[Count]) {
    const auto first = __shfl_sync(whole_warp, static_cast<std::uint32_t>(found[0].rank), 0);
    const auto last =
        __shfl_sync(whole_warp, static_cast<std::uint32_t>(found[Count - 1].rank), warp_size - 1);
    return greater(first, last) - lesser(first, last) > few_runs;
  }

  // `ranks` is the run between the samples `ends`.
  LANEWISE_INLINE void narrow(word bound, const bracket<word>& ends,
                              candidates<std::uint32_t>& ranks) const {
    const bool has_both_ends = static_cast<std::uint32_t>(ends.rank) - 1 < this->samples - 1;
    // A bound beside a sample is most likely that of a repeated key, whose place no slope tells.
    if (!has_both_ends || bound - ends.before == 1 || bound == ends.after) return;
    const float keys_per_word =
        static_cast<float>(ranks.more) / (static_cast<float>(ends.after - ends.before) + 1);
    const auto keys_within = [&](word words) {
      return static_cast<std::uint32_t>(
          lesser(static_cast<float>(words) * keys_per_word, static_cast<float>(ranks.more)));
    };
    std::uint32_t ahead = keys_within(bound - ends.before);
    LANEWISE_NO_UNROLL
    for (int turn = 0; turn < most_guesses && ranks.more > group; ++turn) {
      const std::uint32_t end = ranks.low + ranks.more;
      const std::uint32_t guess = lesser(ranks.low + ahead, end - 1);
      const std::uint32_t first = greater(guess & ~(group - 1), ranks.low);
      const std::uint32_t last = lesser(guess | (group - 1), end - 1);
      const word at_first = this->key_at(first);
      const word at_last = this->key_at(last);
      if (at_first >= bound) {
        ranks.more = first - ranks.low;
        ahead = ranks.more - lesser(keys_within(at_first - bound) + 1, ranks.more);
      } else if (at_last < bound) {
        ranks = ranks.between(last + 1, end);
        ahead = keys_within(bound - at_last);
      } else {
        ranks = ranks.between(first + 1, last);
      }
    }
  }
};

}  // namespace lanewise::detail
