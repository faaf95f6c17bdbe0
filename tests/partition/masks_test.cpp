// Selecting by a mask, and outputs whose length depends on the data.
#include <array>
#include <span>

#include "harness/random.hpp"
#include "harness/recorder.hpp"
#include "lanewise/partition.hpp"
#include "partition/oracle.hpp"

namespace lanewise::test {
namespace {

// Part of a tile, a few tiles, and enough for several threads.
constexpr std::size_t sizes[] = {0, 77, 20'011, 210'001};

LANEWISE_SUITE(PartitionMasks);

TEST_P(PartitionMasks, AnyFlagButZeroSelects) {
  for (const std::size_t size : sizes) {
    const auto items = random_keys<int>(size, 1);
    auto flags = random_between<std::int16_t>(size, 1, 100, 2);
    for (std::size_t i = 0; i < size; ++i) flags[i] = is_odd{}(items[i]) ? -256 * flags[i] : 0;
    const auto in = input(items);
    const auto mask = input(flags);
    const auto out = output<int>(size);
    const auto kept = in_out(items);
    const auto counts = output<int>(2);
    run([&](auto on) {
      lw::stable_partition(on, in, lw::mask(mask), out, counts.data());
      lw::select(on, kept, lw::mask(mask), kept, counts.data() + 1);
    });
    EXPECT_TRUE(is_partition_of(out.read(), counts.read()[0], items));
    EXPECT_TRUE(is_selection_of(kept.read(), counts.read()[1], items));
  }
}

TEST_P(PartitionMasks, InPlaceUnderTheMasksMap) {
  for (const std::size_t size : sizes) {
    const auto items = random_keys<int>(size, 3);
    const auto both = in_out(items);
    const auto kept = in_out(items);
    const auto counts = output<int>(2);
    run([&](auto on) {
      lw::stable_partition(on, both, lw::mask(lw::map(is_odd{}, both)), both, counts.data());
      lw::select(on, kept, lw::mask(lw::map(is_odd{}, kept)), kept, counts.data() + 1);
    });
    EXPECT_TRUE(is_partition_of(both.read(), counts.read()[0], items));
    EXPECT_TRUE(is_selection_of(kept.read(), counts.read()[1], items));
  }
}

template <class Item>
void expect_writing_to_stop(std::size_t size) {
  std::vector<Item> items(size);
  for (std::size_t i = 0; i < size; ++i) items[i] = {static_cast<char>(random_bits(i)())};
  std::vector<Item> odd;
  std::vector<Item> even;
  std::ranges::partition_copy(items, std::back_inserter(odd), std::back_inserter(even), is_odd{});
  const auto in = input(items);
  for (const std::size_t room : {std::size_t{0}, std::size_t{1}, size / 3}) {
    const auto selected = output<Item>(room);
    const auto rest = output<Item>(room);
    const auto count = output<std::size_t>(1);
    run([&](auto on) { lw::stable_partition_copy(on, in, is_odd{}, selected, rest, count); });
    EXPECT_TRUE(same(count.read(), {odd.size()}));
    EXPECT_TRUE(same(selected.read(), {odd.begin(), odd.begin() + room}));
    EXPECT_TRUE(same(rest.read(), {even.begin(), even.begin() + room}));
  }
}

TEST_P(PartitionMasks, WritingStopsAtTheEndOfAShortOutput) {
  for (const std::size_t size : {77, 140'001}) expect_writing_to_stop<char>(size);
  expect_writing_to_stop<std::array<char, 65>>(2000);
}

TEST_P(PartitionMasks, FromIotaIntoASinkAndNarrowIndices) {
  for (const std::size_t size : sizes) {
    const recorder<std::int64_t> odd(size / 2);
    const auto even = output<int>(size - size / 2);
    run([&](auto on) {
      lw::stable_partition_copy(on, lw::iota(size), is_odd{}, odd.sink(), even, lw::discard);
    });
    std::vector<std::int64_t> want_odd;
    std::vector<int> want_even;
    for (int i = 0; i < int(size); ++i) i % 2 == 1 ? want_odd.push_back(i) : want_even.push_back(i);
    EXPECT_TRUE(same(odd.read(), want_odd));
    EXPECT_TRUE(same(even.read(), want_even));
  }
}

TEST_P(PartitionMasks, BadArgumentsAreRefused) {
  const auto items = output<int>(4);
  const auto out = output<int>(4);
  const auto mask = input<std::int16_t>({1, 0, 1});
  const auto count = output<int>(1);
  EXPECT_EQ(refusal([&](auto on) { lw::select(on, items, lw::mask(mask), out, count); }),
            "lanewise::select: mask has 3 items, expected 4");
  EXPECT_EQ(
      refusal(
          [&](auto on) { lw::select(on, items, is_odd{}, std::span(items.data() + 1, 3), count); }),
      "lanewise::select: output overlaps items, expected the very same array or a separate one");
  EXPECT_EQ(
      refusal([&](auto on) { lw::stable_partition_copy(on, items, is_odd{}, items, out, count); }),
      "lanewise::stable_partition_copy: selected overlaps items, expected separate memory");
  EXPECT_EQ(
      refusal([&](auto on) { lw::stable_partition_copy(on, items, is_odd{}, out, out, count); }),
      "lanewise::stable_partition_copy: rest overlaps selected, expected separate memory");
  EXPECT_TRUE(items.untouched() && out.untouched() && count.untouched());
}

}  // namespace
}  // namespace lanewise::test
