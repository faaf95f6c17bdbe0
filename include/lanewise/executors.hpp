// The executors: `lw::cpu` always, and `lw::gpu` in files that are compiled as CUDA.
//
// Both provide `for_each`, `find_first`, `workers_to_fill`, `fetch`, `read_item` and `wait`, on
// which work that needs no tuning is written once.
#pragma once

#include "lanewise/cpu/threads.hpp"
#ifdef __CUDACC__
#include "lanewise/gpu/launch.cuh"
#endif
