// An operation of the Cartesian product, with NumPy's types, in the terms of kernels/outer.hpp.
#pragma once

#include "arrays/call.hpp"
#include "kernels/outer.hpp"

namespace lanewise::python {

class pair_operation {
 public:
  // Reads the two sides and the operation's name. The call must not have started.
  pair_operation(call& in, nb::handle given_a, nb::handle given_b, nb::handle name,
                 bool reaches_result);

  [[nodiscard]] axes shape() const {
    return {static_cast<int64_t>(a.size()), static_cast<int64_t>(b.size())};
  }

  // Its terms are the bits of the results.
  [[nodiscard]] kernels::product product(call& in) const;

  // Its terms are the results plus `bias()`, so that integers order as they should.
  [[nodiscard]] kernels::product ordered_product(call& in) const;

  // What takes the least result of a signed integer type to 0. For other types it is 0.
  [[nodiscard]] uint64_t bias() const;

  // Flipping these bits of an ordered term reverses the order.
  [[nodiscard]] uint64_t reversal() const;

  array a;
  array b;
  element result_type;

 private:
  element input_type_;
  kernels::product formula_{};
};

// The ordered terms whose results compare so with `threshold`.
kernels::term_range read_comparison(const pair_operation& operation, nb::handle compare,
                                    nb::handle threshold);

}  // namespace lanewise::python
