// `sort_by_key` with values of every size, and both stable sorts with more than plain arrays.
#include <array>
#include <functional>

#include "harness/pitched.hpp"
#include "harness/random.hpp"
#include "harness/recorder.hpp"
#include "lanewise/sort.hpp"
#include "sort/oracle.hpp"
#ifdef __CUDACC__
#include "core/metered_resource.hpp"
#endif

namespace lanewise::test {
namespace {

using testing::AssertionResult;

// Every tier in one call. Each kind of ragged call compiles fewer kernels than one of rows.
const offset_list mixed{0, 3, 3, 4, 40, 700, 2300, 7000, 24'000, 24'009};
const auto mixed_items = static_cast<std::size_t>(mixed.back());

template <class Value>
std::vector<Value> random_values(std::size_t count) {
  std::vector<Value> values(count);
  random_bits random(count);
  auto* bytes = reinterpret_cast<unsigned char*>(values.data());
  std::generate_n(bytes, count * sizeof(Value),
                  [&] { return static_cast<unsigned char>(random()); });
  return values;
}

template <class Key, class Value, class Segments>
AssertionResult sorts_pairs(const Segments& segments, const offset_list& offsets) {
  const auto count = static_cast<std::size_t>(offsets.back());
  const auto keys = random_keys<Key>(count, 1);
  const auto values = random_values<Value>(count);
  const auto order = stable_order(any_keys(keys), offsets, true);
  const auto key_array = in_out(keys);
  const auto value_array = in_out(values);
  const auto keys_out = output<Key>(count);
  const auto values_out = output<Value>(count);
  run([&](auto on) {
    lw::sort_by_key(on, key_array, value_array, segments, keys_out, values_out,
                    {.descending = true});
    lw::sort_by_key(on, key_array, value_array, segments, key_array, value_array,
                    {.descending = true});
  });
  if (auto result = same(keys_out.read(), in_order(keys, order)); !result)
    return result << " in the keys";
  if (auto result = same(values_out.read(), in_order(values, order)); !result) return result;
  if (auto result = same(key_array.read(), keys_out.read()); !result)
    return result << " in the keys, in place";
  return same(value_array.read(), values_out.read()) << " in place";
}

template <class Key, class Value>
AssertionResult sorts_ragged_pairs(const offset_list& offsets = mixed) {
  const auto array = input(offsets);
  return sorts_pairs<Key, Value>(lw::ragged(array), offsets);
}

LANEWISE_SUITE(SortByKey);

// Values that a GPU groups in shared memory, that it holds in registers, and that it cannot hold.
TEST_P(SortByKey, ValuesOfEverySize) {
  using bulky = std::array<char, 65>;
  EXPECT_TRUE((sorts_ragged_pairs<std::uint8_t, std::array<char, 3>>()));
  EXPECT_TRUE((sorts_ragged_pairs<float, float>()));
  EXPECT_TRUE((sorts_ragged_pairs<std::int64_t, std::array<int, 3>>()));
  EXPECT_TRUE((sorts_ragged_pairs<float, std::array<double, 3>>()));
  EXPECT_TRUE((sorts_ragged_pairs<float, bulky>()));
  EXPECT_TRUE((sorts_ragged_pairs<float, bulky>({0, 100, 300})));
  EXPECT_TRUE((sorts_ragged_pairs<float, bulky>({0, 100, 1900, 2000})));
}

TEST_P(SortByKey, ValuesOfEverySizeInAFewHugeSegments) {
  const offset_list huge{0, 66'000, 66'003};
  EXPECT_TRUE((sorts_ragged_pairs<std::uint8_t, std::array<char, 3>>(huge)));
  EXPECT_TRUE((sorts_ragged_pairs<std::int64_t, std::array<int, 3>>(huge)));
  EXPECT_TRUE((sorts_ragged_pairs<float, std::array<char, 65>>(huge)));
}

#ifdef __CUDACC__
// Wide pairs have the smallest tiles, and so the most counts.
TEST_P(SortByKey, ScratchIsTwoCopiesAndAByteAKey) {
  using value = std::array<int, 3>;
  constexpr std::int64_t count = 66'000;
  const auto keys = in_out(random_keys<std::int64_t>(count, 1));
  const auto values = in_out(random_values<value>(count));
  const auto offsets = input(offset_list{0, count / 2, count});
  metered_resource resource;
  lw::sort_by_key(resource.executor(), keys, values, lw::ragged(offsets), keys, values);
  detail::wait(resource.executor());
  EXPECT_LE(resource.peak(), count * (2 * (sizeof(std::int64_t) + sizeof(value)) + 1));
}
#endif

TEST_P(SortByKey, RowsOfEverySizeClass) {
  for (const shape size :
       {shape{0, 5}, {700, 1}, {901, 3}, {301, 8}, {101, 24}, {41, 100}, {3, 1100}, {2, 17'000}}) {
    const auto rows = lw::rows(size.rows, size.length);
    EXPECT_TRUE((sorts_pairs<float, float>(rows, size.offsets()))) << size;
    EXPECT_TRUE((sorts_pairs<float, std::array<char, 65>>(rows, size.offsets()))) << size;
  }
}

TEST_P(SortByKey, EachOutputMayBeTheOtherInput) {
  const auto keys = random_keys<float>(mixed_items, 2);
  const auto values = random_keys<float>(mixed_items, 3);
  const auto order = stable_order(any_keys(keys), mixed, false);
  const auto a = in_out(keys);
  const auto b = in_out(values);
  const auto offsets = input(mixed);
  run([&](auto on) { lw::sort_by_key(on, a, b, lw::ragged(offsets), b, a); });
  EXPECT_TRUE(same(b.read(), in_order(keys, order)));
  EXPECT_TRUE(same(a.read(), in_order(values, order)));
}

TEST_P(SortByKey, WithoutRowsTheWholeArrayIsOne) {
  const auto keys = in_out<float>({2, 1, 2, 0});
  const auto values = in_out<float>({10, 11, 12, 13});
  run([&](auto on) { lw::sort_by_key(on, keys, values, keys, values); });
  EXPECT_TRUE(same(values.read(), {13, 11, 10, 12}));
}

TEST_P(SortByKey, FromAMapAndIotaIntoAPitchedArrayAndASink) {
  auto keys = random_between<int>(mixed_items, -500, 500, 4);
  const pitched_buffer<int> array(keys, 53, 2);
  const recorder<std::int64_t> sources(mixed_items);
  const auto offsets = input(mixed);
  run([&](auto on) {
    lw::sort_by_key(on, lw::map(std::negate<>{}, array.view()), lw::iota(mixed_items),
                    lw::ragged(offsets), array.view(), sources.sink());
  });
  std::ranges::transform(keys, keys.begin(), std::negate<>{});
  const auto order = stable_order(any_keys(keys), mixed, false);
  EXPECT_TRUE(same(sources.read(), order));
  EXPECT_TRUE(same(array.read(), in_order(keys, order)));
}

TEST_P(SortByKey, ALookupOfPositionsReadsItsOwnSegment) {
  const auto keys = random_keys<std::int16_t>(mixed_items, 5);
  const auto values = random_keys<float>(mixed_items, 6);
  const auto key_array = input(keys);
  const auto value_array = input(values);
  const auto offsets = input(mixed);
  const auto out = output<float>(mixed_items);
  const auto argsort_into = [&](const auto& table) {
    return [&](auto on) {
      lw::argsort(on, key_array, lw::ragged(offsets), lw::discard, lw::lookup(table, out, 0));
    };
  };
  const auto too_few = input<float>({1, 2});
  EXPECT_EQ(refusal(argsort_into(too_few)),
            "lanewise::argsort: lookup's values has 2 items, expected 24009, one for each key");
  run(argsort_into(value_array));
  EXPECT_TRUE(same(out.read(), in_order(values, stable_order(any_keys(keys), mixed, false))));
}

TEST_P(SortByKey, NarrowPositionsMustHoldARow) {
  const auto keys = input(std::vector<std::uint8_t>(512));
  const auto positions = output<std::uint8_t>(512);
  const auto argsort = [&](shape size, bool global) {
    return [=, &keys, &positions](auto on) {
      lw::argsort(on, keys, lw::rows(size.rows, size.length), lw::discard, positions,
                  {.global_positions = global});
    };
  };
  const std::string refused =
      "lanewise::argsort: positions has a type that holds up to 255, expected room for 511";
  EXPECT_EQ(refusal(argsort({1, 512}, false)), refused);
  EXPECT_EQ(refusal(argsort({2, 256}, true)), refused);
  EXPECT_TRUE(positions.untouched());
  run(argsort({2, 256}, false));
  EXPECT_TRUE(same(positions.read(254, 4), {254, 255, 0, 1}));
}

// Another key at each reading.
struct restless {
  unsigned* calls;

  LANEWISE_HOST_DEVICE std::uint16_t operator()(std::int64_t /*i*/) const {
    const unsigned call = increment(calls);
    return static_cast<std::uint16_t>(call < 30'000 ? call * 40'503 : 0xffff);
  }
};

TEST_P(SortByKey, ImpureKeysStayInsideTheOutputs) {
  const auto calls = in_out<unsigned>({0});
  const auto offsets = input(mixed);
  const auto keys_out = output<std::uint16_t>(mixed_items);
  const auto positions = output<int>(mixed_items);
  run([&](auto on) {
    lw::argsort(on, lw::map(restless{calls.data()}, lw::iota(mixed_items)), lw::ragged(offsets),
                keys_out, positions);
  });
  EXPECT_GE(calls.read()[0], mixed_items);  // the buffers' guards check the rest
}

#ifndef __CUDACC__  // to a GPU, which checks no offsets, these are bad offsets like any other
// Segments of 100 keys, until the offsets have been read `patience` times. Then one falls.
struct sinking_offsets {
  unsigned* calls;
  unsigned patience;

  LANEWISE_HOST_DEVICE std::int64_t operator()(std::int64_t i) const {
    return increment(calls) >= patience && i == 2 ? 90 : 100 * i;
  }
};

TEST_P(SortByKey, ImpureOffsetsStayInsideTheOutput) {
  const auto keys = random_keys<float>(1000, 7);
  for (unsigned patience = 21; patience < 40; ++patience) {
    const auto calls = in_out<unsigned>({0});
    const auto array = in_out(keys);
    const auto offsets = lw::map(sinking_offsets{calls.data(), patience}, lw::iota(11));
    run([&](auto on) { lw::sort(on, array, lw::ragged(offsets), array); });
    EXPECT_TRUE(is_sort_of(array.read(300, 700), {keys.begin() + 300, keys.end()}, 100));
  }
}
#endif

TEST_P(SortByKey, BadArgumentsAreRefused) {
  const auto keys = output<float>(4);
  const auto values = output<float>(4);
  const auto three = output<float>(3);
  EXPECT_EQ(refusal([&](auto on) { lw::sort_by_key(on, keys, three, keys, three); }),
            "lanewise::sort_by_key: values has 3 items, expected 4");
  EXPECT_EQ(refusal([&](auto on) { lw::sort_by_key(on, keys, values, values, values); }),
            "lanewise::sort_by_key: values_out overlaps keys_out, expected separate memory");
  EXPECT_TRUE(keys.untouched() && values.untouched());
}

}  // namespace
}  // namespace lanewise::test
