// `gather`, `scatter` and `invert_permutation`, against plain loops.
#include "lanewise/permute.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <span>

#include "harness/huge.hpp"
#include "harness/pitched.hpp"
#include "harness/random.hpp"
#include "harness/recorder.hpp"
#include "harness/sizes.hpp"
#include "lanewise/validate.hpp"

namespace lanewise::test {
namespace {

using testing::AssertionResult;

std::vector<int> shuffled(std::size_t count) {
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  random_bits random(count);
  for (std::size_t i = count; i > 1; --i) std::swap(order[i - 1], order[random.below(i)]);
  return order;
}

// Item i has `Bytes` equal bytes, so that a torn one shows.
template <std::size_t Bytes>
std::vector<std::array<std::uint8_t, Bytes>> plain_items(std::size_t count) {
  std::vector<std::array<std::uint8_t, Bytes>> items(count);
  for (std::size_t i = 0; i < count; ++i)
    items[i].fill(static_cast<std::uint8_t>(random_bits(i)()));
  return items;
}

// Gathers by a permutation, and scatters back by it.
template <class Item>
AssertionResult goes_and_returns(const std::vector<Item>& items) {
  const auto order = shuffled(items.size());
  const auto in = input(items);
  const auto indices = input(order);
  const auto gathered = output<Item>(items.size());
  const auto returned = output<Item>(items.size());
  run([&](auto on) {
    lw::gather(on, in, indices, gathered, Item{});
    lw::scatter(on, gathered, indices, returned);
  });
  std::vector<Item> want(items.size());
  std::ranges::transform(order, want.begin(), [&](int i) { return items[i]; });
  if (auto result = same(gathered.read(), want); !result) return result << " in the gather";
  return same(returned.read(), items) << " in the scatter";
}

LANEWISE_SUITE(Permute);

TEST_P(Permute, EveryLength) {
  for (std::size_t size = 0; size <= longest_swept; ++size) {
    ASSERT_TRUE(goes_and_returns(random_keys<float>(size, size)));
  }
}

TEST_P(Permute, ItemsOfEverySize) {
  for (const std::size_t size : {1, 1023, 1024, 1025, 70'001}) {
    EXPECT_TRUE(goes_and_returns(random_keys<std::int8_t>(size, 1)));
    EXPECT_TRUE(goes_and_returns(random_keys<double>(size, 2)));
    EXPECT_TRUE(goes_and_returns(plain_items<3>(size)));
    EXPECT_TRUE(goes_and_returns(plain_items<8>(size)));
    EXPECT_TRUE(goes_and_returns(plain_items<64>(size)));
  }
}

TEST_P(Permute, GatherFillsWhereTheIndexIsOutside) {
  const auto values = input<float>({10, 20});
  const auto none = input<float>({});
  const auto indices = input<int>({-1, 1, 2, 0, INT32_MIN});
  const auto out = output<float>(5);
  run([&](auto on) { lw::gather(on, values, indices, out, 0); });
  EXPECT_TRUE(same(out.read(), {0, 20, 0, 10, 0}));
  run([&](auto on) { lw::gather(on, none, indices, out, 7); });
  EXPECT_TRUE(same(out.read(), {7, 7, 7, 7, 7}));
}

TEST_P(Permute, LazyAndPitchedArgumentsAndNarrowIndices) {
  const pitched_buffer<int> values({1, 2, 3, 4, 5, 6}, 2, 3);
  const auto negated = lw::map(std::negate<>{}, values.view());
  const auto indices = input<std::uint8_t>({5, 3, 0, 1, 4, 2});
  const recorder<int> gathered(6);
  const recorder<int> scattered(6);
  const pitched_buffer<std::int16_t> inverse(2, 3, 1);
  run([&](auto on) {
    lw::gather(on, negated, indices, gathered.sink(), 0);
    lw::scatter(on, negated, indices, scattered.sink());
    lw::scatter(on, lw::iota(6), indices, inverse.view());
  });
  EXPECT_TRUE(same(gathered.read(), {-6, -4, -1, -2, -5, -3}));
  EXPECT_TRUE(same(scattered.read(), {-3, -4, -6, -2, -5, -1}));
  EXPECT_TRUE(same(inverse.read(), {2, 3, 5, 1, 4, 0}));
}

template <std::size_t Bytes>
void expect_whole_winners(std::size_t offset) {
  constexpr std::size_t count = 200'003;
  const auto items = plain_items<Bytes>(count);
  const auto targets = random_between<int>(count, 1, 3, 3);
  const auto in = input(items);
  const auto indices = input(targets);
  const auto bytes = in_out(std::vector<std::uint8_t>(offset + 5 * Bytes));
  const std::span out(reinterpret_cast<std::array<std::uint8_t, Bytes>*>(bytes.data() + offset), 5);
  run([&](auto on) { lw::scatter(on, in, indices, out); });
  for (int place = 0; place < 5; ++place) {
    const auto got = bytes.read(offset + place * Bytes, Bytes);
    EXPECT_TRUE(same(got, std::vector(Bytes, place % 4 == 0 ? std::uint8_t{0} : got[0]))) << place;
  }
}

TEST_P(Permute, OfRepeatedIndicesOneValueWinsWhole) {
  expect_whole_winners<8>(0);
  expect_whole_winners<8>(3);
  expect_whole_winners<64>(0);
}

TEST_P(Permute, InvertsAPermutation) {
  for (const std::size_t size : {0, 1, 2, 1025, 70'001}) {
    const auto order = shuffled(size);
    std::vector<std::int64_t> want(size);
    for (std::size_t i = 0; i < size; ++i) want[order[i]] = std::int64_t(i);
    const auto in = input(order);
    const auto out = output<std::int64_t>(size);
    run([&](auto on) { lw::invert_permutation(on, in, out); });
    EXPECT_TRUE(same(out.read(), want));
  }
}

TEST_P(Permute, AnIndexOutOfRange) {
  const auto values = input<float>({1, 2, 3, 4});
  const auto indices = input<int>({2, 4, -1, 0});
  const auto out = in_out<float>({0, 0, 0, 0});
  const auto inverse = in_out<std::int64_t>({9, 9, 9, 9});
  const auto scatter = [&](auto on) { lw::scatter(on, values, indices, out); };
  const auto invert = [&](auto on) { lw::invert_permutation(on, indices, inverse); };
  const std::string why = "[1] is 4, expected at least 0 and less than 4";
  EXPECT_EQ(refusal([&](auto on) { lw::validate(on, indices, 4); }),
            "lanewise::validate: indices" + why);
  if (on_gpu) {
    run(scatter);
    run(invert);
    EXPECT_TRUE(same(out.read(), {4, 0, 1, 0}));
    EXPECT_TRUE(same(inverse.read(), {3, 9, 0, 9}));
  } else {
    EXPECT_EQ(refusal(scatter), "lanewise::scatter: indices" + why);
    EXPECT_EQ(refusal(invert), "lanewise::invert_permutation: order" + why);
    EXPECT_TRUE(same(out.read(), {0, 0, 0, 0}));
    EXPECT_TRUE(same(inverse.read(), {9, 9, 9, 9}));
  }
}

#ifndef __CUDACC__
TEST_P(Permute, TheCpuRefusesAnOrderThatRepeats) {
  const auto order = input<int>({0, 3, 3, 0});  // whose sum is that of a permutation
  const auto out = output<std::int64_t>(4);
  EXPECT_EQ(refusal([&](auto on) { lw::invert_permutation(on, order, out); }),
            "lanewise::invert_permutation: order[2] repeats 3, expected each index once");
  EXPECT_TRUE(out.untouched());
}
#endif

TEST_P(Permute, BadArgumentsAreRefused) {
  const auto values = output<float>(3);
  const auto out = output<float>(4);
  const auto indices = in_out<int>({0, 1, 2});
  const auto narrow = output<std::int8_t>(129);
  const auto many = input(shuffled(129));
  EXPECT_EQ(refusal([&](auto on) { lw::gather(on, values, indices, out, 0); }),
            "lanewise::gather: output has 4 items, expected 3");
  EXPECT_EQ(refusal([&](auto on) { lw::gather(on, values, indices, values, 0); }),
            "lanewise::gather: output overlaps values, expected separate memory");
  EXPECT_EQ(refusal([&](auto on) { lw::gather(on, narrow, many, lw::discard, 128); }),
            "lanewise::gather: fill is 128, which the output's type cannot hold");
  EXPECT_EQ(refusal([&](auto on) { lw::scatter(on, values, many, out); }),
            "lanewise::scatter: indices has 129 items, expected 3");
  EXPECT_EQ(refusal([&](auto on) { lw::invert_permutation(on, indices, indices); }),
            "lanewise::invert_permutation: output overlaps order, expected separate memory");
  EXPECT_EQ(refusal([&](auto on) { lw::invert_permutation(on, many, narrow); }),
            "lanewise::invert_permutation: output has a type that holds up to 127, expected room "
            "for 128");
  EXPECT_TRUE(values.untouched() && out.untouched() && narrow.untouched());
}

using HugePermute = in_plain_setting;

TEST_F(HugePermute, IndicesBeyond32Bits) {
  if (free_bytes() < 2 * beyond_32_bits) GTEST_SKIP() << "too little memory";
  const auto far = output<std::uint8_t>(beyond_32_bits);
  const auto values = input<std::uint8_t>({7, 8});
  const auto indices = input<std::size_t>({beyond_32_bits - 1, 4});
  const auto back = output<std::uint8_t>(2);
  run([&](auto on) {
    lw::scatter(on, values, indices, far);
    lw::gather(on, far, indices, back, 0);
  });
  EXPECT_TRUE(same(far.read(beyond_32_bits - 1, 1), {7}));
  EXPECT_TRUE(same(back.read(), {7, 8}));
}

}  // namespace
}  // namespace lanewise::test
