// A shape, or strides.
#pragma once

#include <algorithm>
#include <initializer_list>

#include "kernels/items.hpp"

namespace lanewise::python {

// Of an argument. A result may have twice as many.
inline constexpr int most_axes = 10;

// Lives on the stack, since a small call has no time to allocate.
class axes {
 public:
  static constexpr int capacity = 2 * most_axes + 1;

  axes() = default;
  axes(const int64_t* first, int count) { assign(first, count); }
  axes(std::initializer_list<int64_t> values)
      : axes(values.begin(), static_cast<int>(values.size())) {}

  [[nodiscard]] int size() const { return count_; }
  [[nodiscard]] const int64_t* begin() const { return values_; }
  [[nodiscard]] const int64_t* end() const { return values_ + count_; }
  [[nodiscard]] int64_t back() const { return values_[count_ - 1]; }
  int64_t operator[](int axis) const { return values_[axis]; }
  int64_t& operator[](int axis) { return values_[axis]; }

  void assign(const int64_t* first, int count) {
    count_ = 0;
    while (count_ < count) push_back(first[count_]);
  }

  void push_back(int64_t value) { values_[count_++] = value; }
  void move_to_back(int axis) { std::rotate(values_ + axis, values_ + axis + 1, values_ + count_); }

  [[nodiscard]] axes before(int axis) const { return {values_, axis}; }
  [[nodiscard]] axes from(int axis) const { return {values_ + axis, count_ - axis}; }

  // Saturates, so that a shape too large for any memory is not taken for a small one.
  [[nodiscard]] size_t product() const {
    size_t product = 1;
    for (const int64_t value : *this) {
      if (__builtin_mul_overflow(product, value, &product)) product = SIZE_MAX;
    }
    return product;
  }

  friend axes operator+(axes front, const axes& back) {
    for (const int64_t value : back) front.push_back(value);
    return front;
  }

  friend bool operator==(const axes& a, const axes& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end());
  }

 private:
  int count_ = 0;
  int64_t values_[capacity];
};

// Items anywhere in memory. Strides are in bytes, and may be negative or 0.
struct strided {
  char* data = nullptr;
  size_t item_bytes = 0;
  axes shape;
  axes strides;
};

}  // namespace lanewise::python
