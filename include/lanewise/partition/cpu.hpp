// Stable partition on the CPU. Only the steps on one tile depend on the caller's types.
#pragma once

#include "lanewise/cpu/tiles.hpp"
#include "lanewise/cpu/vectorized.hpp"
#include "lanewise/partition/opaque_items.hpp"
#include "lanewise/partition/split_tile.hpp"

namespace lanewise::detail {

template <class Items, class Predicate, class Output>
class tested_items final : public opaque_items {
  using item = typename Items::value_type;

 public:
  tested_items(const Items& items, const Predicate& selects, const Output& out)
      : opaque_items(items.size(), sizeof(item), alignof(item)),
        items_(items),
        selects_(selects),
        out_(out) {}

  [[nodiscard]] size_t count_selected(size_t begin, size_t end) const override {
    size_t total = 0;
    vectorized([&] {
      for_each_tile(begin, end, [&](const item* items, size_t count) {
        unsigned selected = 0;  // narrow, so that a vector holds more of them
        for (size_t i = 0; i < count; ++i) selected += selects_(items[i]) ? 1U : 0U;
        total += selected;
      });
    });
    return total;
  }

  void split(size_t begin, size_t end, group_receiver& receiver) const override {
    vectorized([&] {
      group selected;
      group rest;
      for_each_tile(begin, end, [&](const item* items, size_t count) {
        const size_t found = split_into(items, count, selected.data(), rest.data());
        receiver.receive({selected.data(), found}, {rest.data(), count - found});
      });
    });
  }

  void write(size_t first, item_run run) const override {
    const auto* items = static_cast<const item*>(run.items);
    vectorized(
        [=, this] { store_run(out_, first, run.count, [=](size_t i) { return items[i]; }); });
  }

 private:
  // A tile's items, flags and two groups fit the first-level cache together.
  static constexpr size_t capacity = greater(4096 / sizeof(item), 1);
  static constexpr size_limit tile_items{capacity, lesser(capacity, 75)};

  using group = tile<item, capacity + split_slack_bytes / sizeof(item)>;

  template <class Body>
  void for_each_tile(size_t begin, size_t end, const Body& body) const {
    input_window<Items, capacity> window;
    for (size_t first = begin; first < end; first += tile_items()) {
      const size_t count = lesser(tile_items(), end - first);
      body(window.load(items_, first, count), count);
    }
  }

  // Returns how many were selected.
  size_t split_into(const item* items, size_t count, item* selected, item* rest) const {
    if constexpr (sizeof(item) == sizeof(bits_t<item>)) {
      tile<bits_t<item>, capacity> flags;
      generate(flags.data(), count, [&](size_t i) { return selects_(items[i]) ? -1 : 0; });
      return split_tile(sizeof(item), items, flags.data(), count, selected, rest);
    } else {
      // No vector lane fits these. Walking a mask's bits needs no branch on each item.
      const item* const first_selected = selected;
      for (size_t first = 0; first < count; first += 64) {
        const size_t width = lesser(count - first, 64);
        std::uint64_t mask = 0;
        for (size_t i = 0; i < width; ++i) mask |= std::uint64_t{selects_(items[first + i])} << i;
        selected = copy_marked(items + first, mask, selected);
        rest = copy_marked(items + first, mask ^ (~std::uint64_t{0} >> (64 - width)), rest);
      }
      return static_cast<size_t>(selected - first_selected);
    }
  }

  // Returns the end of the copies.
  static item* copy_marked(const item* items, std::uint64_t mask, item* to) {
    for (; mask != 0; mask &= mask - 1) ::new (to++) item(items[__builtin_ctzll(mask)]);
    return to;
  }

  const Items& items_;
  const Predicate& selects_;
  const Output& out_;
};

template <class Items, class Predicate, class Output, class Count>
void partition_items(const cpu& on, const Items& items, const Predicate& selects, const Output& out,
                     const Count& count, bool in_place) {
  const size_t selected = partition_opaque_items(on, tested_items(items, selects, out), in_place);
  store(count, 0, static_cast<std::int64_t>(selected));
}

}  // namespace lanewise::detail
