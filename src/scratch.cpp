#include "lanewise/cpu/scratch.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <new>

#include "lanewise/core/arithmetic.hpp"

namespace lanewise::detail {

void* allocate_host(size_t count, size_t item_bytes, size_t alignment) {
  constexpr size_t cache_line = 64;
  constexpr size_t huge_page = size_t{1} << 21;
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, item_bytes, &bytes)) throw std::bad_alloc();
  if (bytes == 0) return nullptr;

  // Huge pages spare large scratch most of its page faults, and a large index its TLB misses.
  const bool large = bytes >= 2 * huge_page;
  void* memory = nullptr;
  if (posix_memalign(&memory, greater(alignment, large ? huge_page : cache_line), bytes) != 0) {
    throw std::bad_alloc();
  }
  if (large) madvise(memory, bytes, MADV_HUGEPAGE);
  if (tiny_tiles) std::memset(memory, 0xa5, bytes);  // tests see scratch poisoned
  return memory;
}

void free_host(void* memory) noexcept { std::free(memory); }

}  // namespace lanewise::detail
