#include "kernels/outer_reduce.hpp"

namespace lanewise::python::kernels {

template <class Executor>
void outer_min(const Executor& on, const product& pairs, const reduced& result) {
  reduce(on, pairs, lanewise::min{}, result);
}

template void outer_min(const executor&, const product&, const reduced&);

}  // namespace lanewise::python::kernels
