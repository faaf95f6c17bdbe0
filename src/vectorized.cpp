#include "lanewise/cpu/vectorized.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vectorized.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

namespace lanewise::detail::HWY_NAMESPACE {

// Highway numbers its better targets lower.
instruction_set target_instruction_set() {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return instruction_set::avx512;
#elif HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  return instruction_set::avx2;
#else
  return instruction_set::baseline;
#endif
}

}  // namespace lanewise::detail::HWY_NAMESPACE

#if HWY_ONCE
namespace lanewise::detail {

HWY_EXPORT(target_instruction_set);

instruction_set chosen_instruction_set() { return HWY_DYNAMIC_DISPATCH(target_instruction_set)(); }

}  // namespace lanewise::detail
#endif
