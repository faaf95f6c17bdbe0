#include "kernels/outer_reduce.hpp"

namespace lanewise::python::kernels {

template <class Executor>
void outer_sum(const Executor& on, const product& pairs, const reduced& result) {
  reduce(on, pairs, lanewise::sum{}, result);
}

template void outer_sum(const executor&, const product&, const reduced&);

}  // namespace lanewise::python::kernels
