// The memory that an argument touches, for the checks.
#pragma once

#include "lanewise/core/arithmetic.hpp"

namespace lanewise::detail {

// `rows` runs of `length` items, `pitch` bytes apart. A plain array is one run.
struct footprint {
  const void* data;
  size_t item_bytes;
  size_t alignment;
  size_t length;
  size_t rows;
  size_t pitch;

  [[nodiscard]] bool empty() const { return length == 0 || rows == 0; }
  [[nodiscard]] size_t row_bytes() const { return length * item_bytes; }
  [[nodiscard]] std::uintptr_t begin() const { return reinterpret_cast<std::uintptr_t>(data); }
  [[nodiscard]] std::uintptr_t end() const { return begin() + (rows - 1) * pitch + row_bytes(); }
  [[nodiscard]] bool dense() const { return rows == 1 || pitch == row_bytes(); }

  // The first row that ends after `address`; `rows` or more if none does.
  [[nodiscard]] size_t row_after(std::uintptr_t address) const {
    if (address < begin() + row_bytes()) return 0;
    return rows == 1 ? 1 : (address - begin() - row_bytes()) / pitch + 1;
  }
};

// Stands for the memory behind an iterator that is not a pointer.
struct unseen_footprint {};

// Whether item i of one is item i of the other, for every i.
inline bool coincide(const footprint& a, const footprint& b) {
  const bool same_gaps = (a.dense() && b.dense()) || (a.length == b.length && a.pitch == b.pitch);
  return a.data == b.data && a.item_bytes == b.item_bytes && a.end() == b.end() && same_gaps;
}

// Exact: two pitched arrays may lie in each other's padding.
inline bool intersect(const footprint& a, const footprint& b) {
  const size_t first = a.row_after(b.begin());
  // Under one pitch, every further row of `a` lies against `b` as the second does.
  const size_t last = a.pitch == b.pitch ? lesser(first + 2, a.rows) : a.rows;
  for (size_t row = first; row < last; ++row) {
    const std::uintptr_t start = a.begin() + row * a.pitch;
    const size_t other = b.row_after(start);
    if (other >= b.rows) return false;
    if (b.begin() + other * b.pitch < start + a.row_bytes()) return true;
  }
  return false;
}

}  // namespace lanewise::detail
