// Numbers any 64-bit labels 0, 1, 2 and so on, as they are first met.
#pragma once

#include <vector>

#include "kernels/items.hpp"

namespace lanewise::python {

// An open hash table: the standard one takes several times as long as the whole join.
class label_numbers {
 public:
  static constexpr int64_t unknown = -1;

  [[nodiscard]] size_t count() const { return count_; }
  [[nodiscard]] int64_t find(uint64_t label) const { return slots_[place_of(label)].number; }

  int64_t find_or_add(uint64_t label) {
    slot& found = slots_[place_of(label)];
    if (found.number != unknown) return found.number;
    found = {label, static_cast<int64_t>(count_)};
    if (++count_ * spread > slots_.size()) grow();
    return static_cast<int64_t>(count_) - 1;
  }

 private:
  // Slots for each label at least, so that a search seldom takes a second step.
  static constexpr size_t spread = 3;

  struct slot {
    uint64_t label = 0;
    int64_t number = unknown;
  };

  [[nodiscard]] size_t place_of(uint64_t label) const {
    constexpr uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    const uint64_t mixed = label * golden_ratio;
    size_t place = (mixed ^ mixed >> 32) * golden_ratio >> shift_;
    while (slots_[place].number != unknown && slots_[place].label != label) {
      place = (place + 1) & (slots_.size() - 1);
    }
    return place;
  }

  void grow() {
    std::vector<slot> old(2 * slots_.size());
    old.swap(slots_);
    --shift_;
    for (const slot& each : old) {
      if (each.number != unknown) slots_[place_of(each.label)] = each;
    }
  }

  int shift_ = 56;
  std::vector<slot> slots_ = std::vector<slot>(size_t{1} << (64 - shift_));
  size_t count_ = 0;
};

}  // namespace lanewise::python
