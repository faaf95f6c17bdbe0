// The inputs of the CPU's product suites.
#pragma once

#include "cpu/scaling.hpp"
#include "harness/pairs.hpp"
#include "harness/python_peer.hpp"

namespace lanewise::bench {

template <class T>
struct sides {
  sides(const session& bench, shape size)
      : a(host_items<T>(size.rows, spread::uniform, bench.seed)),
        b(host_items<T>(size.columns, spread::uniform, bench.seed + 1)) {}

  std::vector<T> a;
  std::vector<T> b;
};

// The setup that makes `a` and `b` in Python.
template <class T>
std::string numpy_sides(shape size) {
  return label("a, b = ((rng.random(n) * 200).astype(np.", type_name<T>(), ") for n in (",
               size.rows, ", ", size.columns, "))");
}

}  // namespace lanewise::bench
