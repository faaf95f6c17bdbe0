// Partitioning from and into everything that is more than a plain array, awkward predicates and
// items, and what `stable_partition` refuses.
#include <cmath>
#include <functional>
#include <numeric>
#include <span>

#include "harness/pitched.hpp"
#include "harness/random.hpp"
#include "harness/recorder.hpp"
#include "lanewise/partition.hpp"
#include "partition/oracle.hpp"

namespace lanewise::test {
namespace {

// Part of a tile, a few tiles, and enough for several threads.
constexpr std::size_t sizes[] = {77, 7 * 1300, 7 * 30'000};

LANEWISE_SUITE(PartitionArguments);

struct above_zero {
  LANEWISE_HOST_DEVICE bool operator()(float item) const { return item > 0; }
};

TEST_P(PartitionArguments, ANaNIsAmongTheRest) {
  const auto items = in_out<float>({1, NAN, -1});
  const auto count = output<int>(1);
  run([&](auto on) { lw::stable_partition(on, items, above_zero{}, items, count); });
  EXPECT_TRUE(same(items.read(), {1, NAN, -1}));
  EXPECT_TRUE(same(count.read(), {1}));
}

TEST_P(PartitionArguments, InPlaceUnderAMap) {
  for (const std::size_t size : sizes) {
    auto items = random_keys<unsigned>(size, 1);
    const auto masks = random_keys<unsigned>(size, 2);
    const auto a = in_out(items);
    const auto b = input(masks);
    const auto count = output<int>(1);
    run([&](auto on) {
      lw::stable_partition(on, lw::map(std::bit_xor<>{}, a, b), is_odd{}, a, count);
    });
    std::ranges::transform(items, masks, items.begin(), std::bit_xor<>{});
    EXPECT_TRUE(is_partition_of(a.read(), count.read()[0], items));
  }
}

TEST_P(PartitionArguments, EachPitchedArrayHasItsOwnPitch) {
  for (const std::size_t size : sizes) {
    const auto items = random_keys<int>(size, 3);
    const pitched_buffer<int> in(items, 7, 2);
    const pitched_buffer<int> apart(7, size / 7, 5);
    for (const auto* out : {&apart, &in}) {
      const auto count = output<int>(1);
      run([&](auto on) { lw::stable_partition(on, in.view(), is_odd{}, out->view(), count); });
      EXPECT_TRUE(is_partition_of(out->read(), count.read()[0], items));
    }
  }
}

TEST_P(PartitionArguments, FromIotaIntoSinks) {
  for (const std::size_t size : sizes) {
    std::vector<std::int64_t> positions(size);
    std::iota(positions.begin(), positions.end(), 0);
    const recorder<std::int64_t> out(size);
    const recorder<std::int64_t> count(1);
    run([&](auto on) {
      lw::stable_partition(on, lw::iota(size), is_odd{}, out.sink(), count.sink());
    });
    EXPECT_TRUE(is_partition_of(out.read(), count.read()[0], positions));
  }
}

TEST_P(PartitionArguments, IntoALookupWithoutACount) {
  const auto values = input<float>({10, 11, 12, 13});
  const auto out = output<double>(6);
  run([&](auto on) {
    lw::stable_partition(on, lw::iota(6), is_odd{}, lw::lookup(values, out, -1), lw::discard);
  });
  EXPECT_TRUE(same(out.read(), {11, 13, -1, 10, 12, -1}));
}

TEST_P(PartitionArguments, OnlyTheCount) {
  for (const std::size_t size : sizes) {
    const auto items = random_keys<int>(size, 4);
    const auto in = input(items);
    const auto count = output<std::ptrdiff_t>(1);
    run([&](auto on) { lw::stable_partition(on, in, is_odd{}, lw::discard, count); });
    EXPECT_TRUE(same(count.read(), {std::ranges::count_if(items, is_odd{})}));
  }
}

struct ticket {
  explicit ticket(std::int64_t n) : number(n) {}

  const std::int64_t number;
};

TEST_P(PartitionArguments, ItemsNeedNoDefaultConstructorOrAssignment) {
  for (const std::size_t size : sizes) {
    const auto numbers = random_keys<std::int64_t>(size, 5);
    const auto array = in_out(numbers);
    const std::span tickets(reinterpret_cast<ticket*>(array.data()), size);
    const auto count = output<int>(1);
    run([&](auto on) { lw::stable_partition(on, tickets, is_odd{}, tickets, count); });
    EXPECT_TRUE(is_partition_of(array.read(), count.read()[0], numbers));
  }
}

struct is_third {
  LANEWISE_HOST_DEVICE bool operator()(std::int64_t i) const { return i % 3 == 2; }
};

TEST_P(PartitionArguments, IotaGivesAnOrderInTheOutputsType) {
  const auto order = output<std::uint8_t>(6);
  run([&](auto on) { lw::stable_partition(on, lw::iota(6), is_third{}, order, lw::discard); });
  EXPECT_TRUE(same(order.read(), {2, 5, 0, 1, 3, 4}));
  const auto narrow = output<std::uint8_t>(257);
  EXPECT_EQ(
      refusal([&](auto on) {
        lw::stable_partition(on, lw::iota(257), is_third{}, narrow, lw::discard);
      }),
      "lanewise::stable_partition: output has a type that holds up to 255, expected room for 256");
}

// Gives one answer until it has been called `patience` times, and then the other.
struct changes_its_mind {
  unsigned* calls;
  std::size_t patience;
  bool first_answer;

  LANEWISE_HOST_DEVICE bool operator()(int /*item*/) const {
    return (increment(calls) < patience) == first_answer;
  }
};

// The buffers' guards are what would fail.
TEST_P(PartitionArguments, AnImpurePredicateStaysInsideTheOutput) {
  for (const std::size_t size : sizes) {
    const auto in = in_out(std::vector<int>(size));
    const auto apart = output<int>(size);
    const auto count = output<std::size_t>(1);
    for (const auto* out : {&apart, &in}) {
      for (const std::size_t patience : {size / 2, size, size + size / 2}) {
        for (const bool answer : {false, true}) {
          const auto calls = in_out<unsigned>({0});
          const changes_its_mind impure{calls.data(), patience, answer};
          run([&](auto on) { lw::stable_partition(on, in, impure, *out, count); });
          EXPECT_LE(count.read()[0], size);
          calls.write({0});
          run([&](auto on) { lw::select(on, in, impure, *out, count); });
          EXPECT_LE(count.read()[0], size);
        }
      }
    }
  }
}

#ifndef __CUDACC__
TEST_P(PartitionArguments, APredicateThatThrowsLosesNoItem) {
  for (const std::size_t size : sizes) {
    std::vector<int> items(size);
    std::iota(items.begin(), items.end(), 0);
    const auto array = in_out(items);
    const auto throws_late = [&](int item) {
      return item == int(size) - 2 ? throw std::invalid_argument("no") : item % 2 == 1;
    };
    EXPECT_EQ(
        refusal([&](auto on) { lw::stable_partition(on, array, throws_late, array, lw::discard); }),
        "no");
    auto left = array.read();
    std::ranges::sort(left);
    EXPECT_TRUE(same(left, items));
  }
}
#endif

TEST_P(PartitionArguments, TheCountsTypeMustHoldEveryPossibleCount) {
  const auto fits = in_out(std::vector<int>(127, 1));
  const auto too_many = input(std::vector<int>(128));
  const auto out = output<int>(128);
  const auto count = output<std::int8_t>(1);
  EXPECT_EQ(refusal([&](auto on) { lw::stable_partition(on, too_many, is_odd{}, out, count); }),
            "lanewise::stable_partition: count has a type that holds up to 127, expected room "
            "for 128");
  EXPECT_TRUE(out.untouched() && count.untouched());

  run([&](auto on) { lw::stable_partition(on, fits, is_odd{}, fits, count); });
  EXPECT_TRUE(same(count.read(), {127}));
}

TEST_P(PartitionArguments, ABadCountIsRefused) {
  const auto items = output<std::int8_t>(4);
  const auto out = output<std::int8_t>(4);
  const auto refusal_of = [&](std::int8_t* count, std::size_t size) {
    return refusal(
        [&](auto on) { lw::stable_partition(on, items, is_odd{}, out, std::span(count, size)); });
  };
  const auto two = output<std::int8_t>(2);
  const std::string call = "lanewise::stable_partition: ";
  EXPECT_EQ(refusal_of(two.data(), 2), call + "count has 2 items, expected 1");
  EXPECT_EQ(refusal_of(nullptr, 1), call + "count is a null pointer");
  EXPECT_EQ(refusal_of(items.data(), 1), call + "count overlaps items, expected separate memory");
  EXPECT_EQ(refusal_of(out.data() + 3, 1),
            call + "output overlaps count, expected separate memory");
  EXPECT_TRUE(items.untouched() && out.untouched() && two.untouched());
}

}  // namespace
}  // namespace lanewise::test
