#include "arrays/overlap.hpp"

#include <cstdlib>

#include "arrays/numpy.hpp"

namespace lanewise::python {
namespace {

bool overlap(const array& a, const array& b) {
  if (!a || !b || a.device != b.device || a.size() == 0 || b.size() == 0) return false;
  if (a.data == nullptr || b.data == nullptr) return false;  // an index keeps its keys to itself
  const auto [a_first, a_last] = a.extent();
  const auto [b_first, b_last] = b.extent();
  return a_first < b_last && b_first < a_last && share_memory(a, b);
}

bool are_same(const array& a, const array& b) {
  if (a.data != b.data || a.type.bytes != b.type.bytes || a.shape != b.shape) return false;
  for (int axis = 0; axis < a.ndim(); ++axis) {
    if (a.shape[axis] != 1 && a.strides[axis] != b.strides[axis]) return false;
  }
  return true;
}

}  // namespace

// Each axis has to step over all that the axes of smaller stride cover.
bool overlaps_itself(const array& out) {
  if (out.size() == 0 || out.is_dense()) return false;
  for (int axis = 0; axis < out.ndim(); ++axis) {
    const int64_t step = std::abs(out.strides[axis]);
    auto covered = static_cast<int64_t>(out.type.bytes);
    for (int other = 0; other < out.ndim(); ++other) {
      const int64_t stride = std::abs(out.strides[other]);
      if (other != axis && stride <= step) covered += (out.shape[other] - 1) * stride;
    }
    if (out.shape[axis] > 1 && step < covered) return true;
  }
  return false;
}

void require_apart(const array& out, const array& input) {
  if (overlap(out, input)) wrong_value("out overlaps ", input.name, ", expected separate memory");
}

void require_apart_or_same(const array& out, const array& input) {
  if (out && !are_same(out, input) && overlap(out, input)) {
    wrong_value("out overlaps ", input.name, ", expected the very same array or a separate one");
  }
}

}  // namespace lanewise::python
