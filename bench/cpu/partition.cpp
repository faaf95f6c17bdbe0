// Stable partition on the CPU, against std::stable_partition.
#include "lanewise/partition.hpp"

#include <algorithm>

#include "cpu/scaling.hpp"
#include "harness/inputs.hpp"

namespace lanewise::bench {
namespace {

constexpr size_t many_items = 4'194'301;

// Where the peer's branch is a coin toss, and there are too many items for the CPU to learn it.
constexpr double goal_ratio = 5;
constexpr size_t fewest_unlearnable = 100'000;

struct particle {
  float x, y, z;

  bool operator==(const particle&) const = default;
};

// The peer works in place, on a fresh copy of the items.
template <class Item, class Predicate>
void compare(session& bench, const std::string& name, const std::vector<Item>& items,
             Predicate selects, double ratio) {
  const std::string apart = name + ", out of place";
  const std::string in_place = name + ", in place";
  if (!bench.wants(apart) && !bench.wants(in_place)) return;

  std::vector<Item> theirs;
  std::ptrdiff_t their_count = 0;
  const auto their_work = [&] {
    their_count = std::stable_partition(theirs.begin(), theirs.end(), selects) - theirs.begin();
  };
  const timing peer{"std::stable_partition", time(their_work, [&] { theirs = items; })};

  std::vector<Item> ours(items.size());
  const timing floor = copy_floor(one_thread, items, ours);
  const auto record = [&](const std::string& full_name, const std::vector<Item>& from) {
    std::ptrdiff_t count = 0;
    const double seconds =
        time([&] { lw::stable_partition(one_thread, from, selects, ours, count); },
             [&] { ours = items; });
    bench.record({.name = full_name,
                  .items = static_cast<double>(items.size()),
                  .ours = seconds,
                  .peers = {peer},
                  .floor = floor,
                  .goal = times_faster(ratio, peer),
                  .agrees = ours == theirs && count == their_count});
  };
  record(apart, items);
  record(in_place, ours);
}

// Selects the items below the one that has `percent` of a sample below it.
template <class Item>
void number_case(session& bench, size_t count, spread shape = spread::uniform,
                 size_t percent = 50) {
  auto sample = host_items<Item>(100, shape, bench.seed);
  std::ranges::sort(sample);
  const bool coin_toss = shape == spread::uniform && percent == 50 && count >= fewest_unlearnable;
  compare(
      bench,
      label("partition ", count, " ", type_name<Item>(), ", ", name_of(shape), ", ", percent, "%"),
      host_items<Item>(count, shape, bench.seed),
      [limit = sample[percent]](Item item) { return item < limit; }, coin_toss ? goal_ratio : 1);
}

void particle_case(session& bench, size_t count) {
  std::vector<particle> items;
  for (const float x : host_items<float>(count, spread::normal, bench.seed))
    items.push_back({x, -x, 1});
  compare(
      bench, label("partition ", count, " structs of 12 bytes"), items,
      [](const particle& item) { return item.x > 0; }, 1);
}

void threads_case(session& bench, size_t count) {
  const auto name = label("partition ", count, " int32, all threads");
  if (!bench.wants(name)) return;
  const auto items = host_items<std::int32_t>(count, spread::uniform, bench.seed);
  std::vector<std::int32_t> out(count);
  const auto work = [&](cpu on) {
    lw::stable_partition(on, items, [](std::int32_t item) { return item > 0; }, out, lw::discard);
  };
  record_scaling(bench, name, count, out, work, copy_floor(all_threads, items, out));
}

}  // namespace

LANEWISE_BENCHMARK(partition) {
  number_case<float>(bench, many_items);
  number_case<std::int32_t>(bench, 1'009);
  for (const size_t count : sweep_sizes(bench.seed, 3, 1e3, 1e7)) {
    number_case<std::uint8_t>(bench, count);
    number_case<std::int16_t>(bench, count);
    number_case<std::int32_t>(bench, count);
    number_case<double>(bench, count);
    particle_case(bench, count);
  }
  for (const spread shape : {spread::few_distinct, spread::all_equal, spread::sorted}) {
    number_case<std::int32_t>(bench, many_items, shape);
  }
  for (const size_t percent : {1, 99})
    number_case<std::int32_t>(bench, many_items, spread::uniform, percent);

  threads_case(bench, many_items);
  threads_case(bench, 67'108'879);
}

}  // namespace lanewise::bench
