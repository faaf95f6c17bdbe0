#include "kernels/outer_reduce.hpp"

namespace lanewise::python::kernels {

template <class Executor>
void row_minima(const Executor& on, const product& pairs, const reduced& result) {
  reduce(on, pairs, lanewise::min{}, over::b, result);
}

template void row_minima(const executor&, const product&, const reduced&);

}  // namespace lanewise::python::kernels
