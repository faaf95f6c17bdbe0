// The Cartesian product, for every operation and type, from a few kernels.
//
// A kernel for each of ten operations, thirteen types and five reductions would take an hour to
// compile. But most are another with some bits flipped: a - b is ~(~a + b), a maximum is the
// minimum of the complements, and a signed number with its sign flipped orders as an unsigned one.
// So a pair's term is
//
//   (primitive(a ^ flip_a, b ^ flip_b) & keep) ^ flip
//
// in unsigned words or floats, and only the primitive and the word are known when compiling.
#pragma once

#include "kernels/items.hpp"

namespace lanewise::python::kernels {

// All commute. The last four are for integers only.
enum class primitive : std::uint8_t {
  add,
  multiply,
  minimum,
  distance,
  bitwise_and,
  bitwise_xor,
  hamming,  // of the bits in `keep`, which then does not apply to the count
};

struct product {
  items a;  // both of the `widened` type
  items b;
  element type;  // in which the primitive works: uint32, uint64 or any float
  primitive operation;
  uint64_t flip_a = 0;
  uint64_t flip_b = 0;
  uint64_t keep = ~uint64_t{0};
  uint64_t flip = 0;

  [[nodiscard]] product transposed() const {
    return {b, a, type, operation, flip_b, flip_a, keep, flip};
  }
};

// Stores the terms, cut to the size of the items of `out`.
template <class Executor>
void outer(const Executor& on, const product& pairs, items out);

// Where a reduction's results go. A sum or a minimum is stored as `(bits ^ flip) - bias`.
struct reduced {
  items out;
  uint64_t flip = 0;
  uint64_t bias = 0;
};

// These leave a result for each item of `a`. Integers sum into 64 bits, and floats into their
// `widened` type.
template <class Executor>
void row_sums(const Executor& on, const product& pairs, const reduced& result);
template <class Executor>
void row_minima(const Executor& on, const product& pairs, const reduced& result);
template <class Executor>
void row_argmins(const Executor& on, const product& pairs, items out);

template <class Executor>
void total_sum(const Executor& on, const product& pairs, const reduced& result);

// Sets the int64 `out[0]` to `place[0] * columns + place[1]`.
template <class Executor>
void flatten_place(const Executor& on, items place, size_t columns, items out);

// The terms from `low` to `high`, or all others. A long double holds any term exactly.
struct term_range {
  long double low;
  long double high;
  bool is_excluded;
};

// `i`, `j` and `count` are int64. The first two may be short.
template <class Executor>
void outer_select(const Executor& on, const product& pairs, const term_range& range, items i,
                  items j, items count);

}  // namespace lanewise::python::kernels
