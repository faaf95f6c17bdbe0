// What the compiled CPU partition sees of a call: items of some size.
#pragma once

#include "lanewise/cpu/scratch.hpp"

namespace lanewise::detail {

enum class group : std::uint8_t { selected, rest };

struct item_run {
  const void* items;
  size_t count;
};

// Where a group's next items go, if that is plain memory. `room` items there may be scribbled on.
struct destination {
  void* address = nullptr;
  size_t room = 0;
};

// Takes the two groups of each tile in turn. A run may lie at its destination already.
class group_receiver {
 public:
  [[nodiscard]] virtual destination next(group side) const = 0;
  virtual void receive(item_run selected, item_run rest) = 0;

 protected:
  ~group_receiver() = default;
};

// The functions are called from many threads. `split` has read a tile before it hands it over.
class opaque_items {
 public:
  opaque_items(size_t count, item_size each) : size(count), item(each) {}

  [[nodiscard]] virtual size_t count_selected(size_t begin, size_t end) const = 0;
  virtual void split(size_t begin, size_t end, group_receiver& receiver) const = 0;
  // Writes as much of the run as the group's output has room for.
  virtual void write(group side, size_t first, item_run run) const = 0;
  [[nodiscard]] virtual destination locate(group side, size_t first, size_t count) const = 0;

  size_t size;
  item_size item;

 protected:
  ~opaque_items() = default;
};

// Both write each position once, and return how many items were selected. The first puts the rest
// after those, and the second counts its positions from 0. In place, the second drops the rest.
size_t partition_opaque_items(const cpu& on, const opaque_items& job, bool in_place);
size_t split_opaque_items(const cpu& on, const opaque_items& job, bool in_place);

}  // namespace lanewise::detail
