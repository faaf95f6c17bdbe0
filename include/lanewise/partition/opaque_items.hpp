// What the compiled CPU partition sees of a call: items of some size.
#pragma once

#include "lanewise/cpu/executor.hpp"

namespace lanewise::detail {

struct item_run {
  const void* items;
  size_t count;
};

// Takes the two groups of each tile in turn.
class group_receiver {
 public:
  virtual void receive(item_run selected, item_run rest) = 0;

 protected:
  ~group_receiver() = default;
};

// The functions are called from many threads. `split` has read a tile before it hands it over.
class opaque_items {
 public:
  opaque_items(size_t count, size_t bytes_each, size_t aligned_to)
      : size(count), item_bytes(bytes_each), alignment(aligned_to) {}

  [[nodiscard]] virtual size_t count_selected(size_t begin, size_t end) const = 0;
  virtual void split(size_t begin, size_t end, group_receiver& receiver) const = 0;
  virtual void write(size_t first, item_run run) const = 0;

  size_t size;
  size_t item_bytes;
  size_t alignment;

 protected:
  ~opaque_items() = default;
};

// Writes each position once, and returns how many items were selected.
size_t partition_opaque_items(const cpu& on, const opaque_items& job, bool in_place);

}  // namespace lanewise::detail
