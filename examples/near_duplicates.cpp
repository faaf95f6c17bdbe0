// Near-duplicates among 64-bit hashes: the pairs that differ in at most a few bits.
#include <bit>
#include <cstdint>

#include "lanewise/outer.hpp"
#include "support.hpp"

using namespace example;

constexpr int most_differing_bits = 3;

struct entry {
  std::uint64_t hash;
  std::int64_t number;
};

struct make_entry {
  LANEWISE_HOST_DEVICE entry operator()(std::uint64_t hash, std::int64_t number) const {
    return {hash, number};
  }
};

LANEWISE_HOST_DEVICE int differing_bits(std::uint64_t a, std::uint64_t b) {
#ifdef __CUDA_ARCH__
  return __popcll(a ^ b);  // a GPU cannot call std::popcount, and nvcc does not say so
#else
  return std::popcount(a ^ b);
#endif
}

// A predicate sees items, not positions. These carry their numbers, so that each pair counts once.
struct is_later_copy {
  LANEWISE_HOST_DEVICE bool operator()(entry a, entry b) const {
    return (a.number < b.number) & (differing_bits(a.hash, b.hash) <= most_differing_bits);
  }
};

// Returns how many pairs there are, which may be more than the lists hold.
std::size_t find_pairs(const array<std::uint64_t>& hashes, array<int>& first, array<int>& second) {
  const auto entries = lw::map(make_entry{}, hashes, lw::iota(hashes.size()));
  array<std::size_t> count(1);
  lw::outer_select(on, entries, entries, is_later_copy{}, first, second, count);
  return to_host(count)[0];
}

void planted_copies() {
  auto host = random_items(12'000, std::uniform_int_distribution<std::uint64_t>());
  for (std::size_t i = 0; i < 8; ++i) host[11'000 + 97 * i] = host[1'001 * i] ^ ((1U << i % 5) - 1);
  const array<std::uint64_t> hashes(host);

  // Guess at the room, and ask again if the guess was short.
  array<int> first(4);
  array<int> second(4);
  const std::size_t count = find_pairs(hashes, first, second);
  const bool was_short = count > first.size();
  first.resize(count);
  second.resize(count);
  if (was_short) find_pairs(hashes, first, second);

  std::vector<int> want_first;
  std::vector<int> want_second;
  for (int i = 0; i < std::ssize(host); ++i) {
    for (int j = i + 1; j < std::ssize(host); ++j) {
      if (differing_bits(host[i], host[j]) > most_differing_bits) continue;
      want_first.push_back(i);
      want_second.push_back(j);
    }
  }
  show_answer("hash", first, want_first);
  show_answer("its copy", second, want_second);
}

int main() { return run("Near-duplicates among 12,000 hashes", {planted_copies}); }
