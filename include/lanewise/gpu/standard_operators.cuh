// nvcc lets constexpr and CCCL code call a host-only operator without a word, and then emits an
// empty kernel. `std::plus<>` over a type whose operator+ lacks __device__ is the usual way to meet
// that, so for the standard functors the operator is named again in device code, where it is an
// error.
#pragma once

#include <cuda/std/functional>
#include <functional>

namespace lanewise::detail {

template <class F, class... Arguments>
__device__ void prove_operator(const F& /*f*/, const Arguments&... /*arguments*/) {}

#define LANEWISE_PROVE_IN(space, name, symbol)                                           \
  template <class T, class Item>                                                         \
  __device__ void prove_operator(const space::name<T>&, const Item& a, const Item& b) {  \
    if constexpr (std::is_class_v<Item> && std::is_convertible_v<Item*, T*>) {           \
      static_cast<void>(a symbol b); /* an error here: this operator needs __device__ */ \
    }                                                                                    \
  }

#define LANEWISE_PROVE(name, symbol) \
  LANEWISE_PROVE_IN(std, name, symbol) LANEWISE_PROVE_IN(cuda::std, name, symbol)

LANEWISE_PROVE(plus, +)
LANEWISE_PROVE(minus, -)
LANEWISE_PROVE(multiplies, *)
LANEWISE_PROVE(divides, /)
LANEWISE_PROVE(bit_and, &)
LANEWISE_PROVE(bit_or, |)
LANEWISE_PROVE(bit_xor, ^)
LANEWISE_PROVE(equal_to, ==)
LANEWISE_PROVE(not_equal_to, !=)
LANEWISE_PROVE(less, <)
LANEWISE_PROVE(less_equal, <=)
LANEWISE_PROVE(greater, >)
LANEWISE_PROVE(greater_equal, >=)

#undef LANEWISE_PROVE
#undef LANEWISE_PROVE_IN

}  // namespace lanewise::detail
