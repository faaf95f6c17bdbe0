#include "kernels/outer_reduce.hpp"

namespace lanewise::python::kernels {

template <class Executor>
void outer_argmin(const Executor& on, const product& pairs, const reduced& result) {
  reduce(on, pairs, lanewise::argmin{}, result);
}

template void outer_argmin(const executor&, const product&, const reduced&);

}  // namespace lanewise::python::kernels
