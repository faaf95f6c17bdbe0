// The Cartesian product on the CPU.
#pragma once

#include "lanewise/cpu/threads.hpp"
#include "lanewise/outer/sum.hpp"

namespace lanewise::detail {

template <class A, class B, class F, class Output>
void store_pairs(const cpu& /*on*/, const A& a, const B& b, const F& f, const Output& out) {
  for (size_t i = 0; i < a.size(); ++i) {
    for (size_t j = 0; j < b.size(); ++j) store(out, i * b.size() + j, f(a[i], b[j]));
  }
}

template <class Summation, class A, class B, class F, class Output>
void sum_pairs(const cpu& /*on*/, const A& a, const B& b, const F& f, const Output& out) {
  typename Summation::total sum = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    for (size_t j = 0; j < b.size(); ++j) sum += Summation::term(f(a[i], b[j]));
  }
  Summation::finish(out, sum);
}

}  // namespace lanewise::detail
