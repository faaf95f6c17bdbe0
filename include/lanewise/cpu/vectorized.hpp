// Loops that inline the user's code, compiled once for each vector width and chosen at run time.
#pragma once

#include <cstdint>

// g++ vectorises little below -O3, and would fuse multiply-adds in some copies and not in others.
// Under ASan, inlining it all would mostly slow the compiler.
#if defined(__SANITIZE_ADDRESS__)
#define LANEWISE_HOT_LOOPS gnu::noinline
#elif defined(__clang__)
#define LANEWISE_HOT_LOOPS gnu::flatten, gnu::noinline
#else
#define LANEWISE_HOT_LOOPS gnu::flatten, gnu::noinline, gnu::optimize("O3", "fp-contract=off")
#endif

namespace lanewise::detail {

enum class instruction_set : std::uint8_t { baseline, avx2, avx512 };

// The widest of these within the target that Highway has chosen for the compiled kernels.
instruction_set chosen_instruction_set();

template <class Body>
[[LANEWISE_HOT_LOOPS]] void run_baseline(const Body& __restrict body) {
  body();
}

#ifdef __x86_64__
template <class Body>
[[LANEWISE_HOT_LOOPS,
  gnu::target("avx2,bmi,bmi2,popcnt")]] void run_avx2(const Body& __restrict body) {
  body();
}

template <class Body>
[[LANEWISE_HOT_LOOPS, gnu::target("avx512f,avx512vl,avx512dq,avx512bw,bmi,bmi2,popcnt")]] void
run_avx512(const Body& __restrict body) {
  body();
}
#endif

// Calls `body()`, with all that it calls inlined and compiled for the CPU's widest vectors. Float
// results are the same at every width. The call itself costs a few nanoseconds.
//
// A loop vectorises only if its stores cannot change what it reads through a captured reference:
// capture bounds and pointers by value, or write through a `__restrict` parameter.
template <class Body>
void vectorized(const Body& body) {
#ifdef __x86_64__
  const instruction_set widest = chosen_instruction_set();
#ifndef __clang__  // with AVX-512 it fuses multiply-adds, and no attribute stops that
  if (widest == instruction_set::avx512) return run_avx512(body);
#endif
  if (widest >= instruction_set::avx2) return run_avx2(body);
#endif
  run_baseline(body);
}

}  // namespace lanewise::detail
