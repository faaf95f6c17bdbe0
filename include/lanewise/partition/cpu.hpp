// Splitting into two groups on the CPU. Only the steps on one tile depend on the caller's types.
#pragma once

#include "lanewise/core/outputs.hpp"
#include "lanewise/cpu/tiles.hpp"
#include "lanewise/cpu/vectorized.hpp"
#include "lanewise/partition/opaque_items.hpp"
#include "lanewise/partition/selector.hpp"
#include "lanewise/partition/split_tile.hpp"

namespace lanewise::detail {

template <class Items, class Selector, class Selected, class Rest>
class tested_items final : public opaque_items {
  using item_type = typename Items::value_type;

 public:
  tested_items(const Items& items, const Selector& selector, const Selected& selected,
               const Rest& rest)
      : opaque_items(items.size(), size_of<item_type>),
        items_(items),
        selector_(selector),
        selected_(selected),
        rest_(rest) {}

  [[nodiscard]] size_t count_selected(size_t begin, size_t end) const override {
    size_t total = 0;
    vectorized([&] {
      for_each_tile(begin, end, [&](const item_type* /*items*/, size_t count, const auto& selects) {
        unsigned selected = 0;  // narrow, so that a vector holds more of them
        for (size_t i = 0; i < count; ++i) selected += selects(i) ? 1U : 0U;
        total += selected;
      });
    });
    return total;
  }

  void split(size_t begin, size_t end, group_receiver& receiver) const override {
    vectorized([&] {
      staging_tile selected_tile;
      staging_tile rest_tile;
      for_each_tile(begin, end, [&](const item_type* items, size_t count, const auto& selects) {
        const auto way_to = [&](group side, staging_tile& staging) {
          const auto [address, room] = receiver.next(side);
          void* const to = room >= count + slack ? address : staging.data();
          return group_way{to, address != nullptr ? address : to};
        };
        const group_way selected = way_to(group::selected, selected_tile);
        const group_way rest = keeps_rest ? way_to(group::rest, rest_tile) : group_way{};
        const size_t found = split_into(items, count, selects, selected, rest);
        receiver.receive({selected.to, found}, {rest.to, keeps_rest ? count - found : 0});
      });
    });
  }

  [[nodiscard]] destination locate(group side, size_t first, size_t count) const override {
    return side == group::selected ? locate_in(selected_, first, count)
                                   : locate_in(rest_, first, count);
  }

  void write(group side, size_t first, item_run run) const override {
    side == group::selected ? write_to(selected_, first, run) : write_to(rest_, first, run);
  }

 private:
  static constexpr bool keeps_rest = !std::is_same_v<Rest, discard_output>;

  // A tile's items, flags and two groups fit the first-level cache together.
  static constexpr size_t capacity = greater(4096 / sizeof(item_type), 1);
  static constexpr size_limit tile_items{capacity, lesser(capacity, 75)};

  static constexpr size_t slack = split_slack_bytes / sizeof(item_type);
  using staging_tile = tile<item_type, capacity + slack>;

  // Calls `body(items, count, selects)`, where `selects(i)` is the answer for `items[i]`.
  template <class Body>
  void for_each_tile(size_t begin, size_t end, const Body& body) const {
    input_window<Items, capacity> window;
    for (size_t first = begin; first < end; first += tile_items()) {
      const size_t count = lesser(tile_items(), end - first);
      const item_type* const items = window.load(items_, first, count);
      body(items, count,
           [=, this](size_t i) { return is_selected(selector_, items[i], first + i); });
    }
  }

  // Returns how many were selected.
  template <class Selects>
  static size_t split_into(const item_type* items, size_t count, const Selects& selects,
                           group_way selected, group_way rest) {
    if constexpr (sizeof(item_type) == sizeof(bits_t<item_type>)) {
      tile<bits_t<item_type>, capacity> flags;
      generate(flags.data(), count, [&](size_t i) { return selects(i) ? -1 : 0; });
      return split_tile(sizeof(item_type), items, flags.data(), count, selected, rest);
    } else {
      // No vector lane fits these. Walking a mask's bits needs no branch on each item.
      auto* to_selected = static_cast<item_type*>(selected.to);
      auto* to_rest = static_cast<item_type*>(rest.to);
      for (size_t first = 0; first < count; first += 64) {
        const size_t width = lesser(count - first, 64);
        std::uint64_t mask = 0;
        for (size_t i = 0; i < width; ++i) mask |= std::uint64_t{selects(first + i)} << i;
        to_selected = copy_marked(items + first, mask, to_selected);
        if (keeps_rest)
          to_rest = copy_marked(items + first, mask ^ (~std::uint64_t{0} >> (64 - width)), to_rest);
      }
      return static_cast<size_t>(to_selected - static_cast<item_type*>(selected.to));
    }
  }

  // Returns the end of the copies.
  static item_type* copy_marked(const item_type* items, std::uint64_t mask, item_type* to) {
    for (; mask != 0; mask &= mask - 1) ::new (to++) item_type(items[__builtin_ctzll(mask)]);
    return to;
  }

  template <class Output>
  static void write_to(const Output& out, size_t first, item_run run) {
    const auto* items = static_cast<const item_type*>(run.items);
    const size_t count = fitting(out, first, run.count);
    if (count == 0) return;
    vectorized([=, &out] { store_run(out, first, count, [=](size_t i) { return items[i]; }); });
  }

  template <class Output>
  static destination locate_in(const Output& out, size_t first, size_t count) {
    if constexpr (std::is_same_v<Output, dense_array<item_type>>) {
      if (first < out.size()) return {out.items + first, fitting(out, first, count)};
    }
    return {};
  }

  const Items& items_;
  const Selector& selector_;
  const Selected& selected_;
  const Rest& rest_;
};

template <class Items, class Selector, class Output, class Count>
void partition_items(const cpu& on, const Items& items, const Selector& selector, const Output& out,
                     const Count& count, bool in_place) {
  const tested_items job(items, selector, out, out);
  store(count, 0, static_cast<std::int64_t>(partition_opaque_items(on, job, in_place)));
}

template <class Items, class Selector, class Selected, class Rest, class Count>
void split_items(const cpu& on, const Items& items, const Selector& selector,
                 const Selected& selected, const Rest& rest, const Count& count, bool in_place) {
  const tested_items job(items, selector, selected, rest);
  store(count, 0, static_cast<std::int64_t>(split_opaque_items(on, job, in_place)));
}

}  // namespace lanewise::detail
