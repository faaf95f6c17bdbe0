#include "kernels/outer_reduce.hpp"

namespace lanewise::python::kernels {

template <class Executor>
void row_sums(const Executor& on, const product& pairs, const reduced& result) {
  reduce(on, pairs, lanewise::sum{}, over::b, result);
}

template <class Executor>
void total_sum(const Executor& on, const product& pairs, const reduced& result) {
  reduce(on, pairs, lanewise::sum{}, over::all, result);
}

template void row_sums(const executor&, const product&, const reduced&);
template void total_sum(const executor&, const product&, const reduced&);

}  // namespace lanewise::python::kernels
