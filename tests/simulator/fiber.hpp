// A stack and a place in it. swapcontext would do, but for its system call on every switch.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>

// Not every compiler ships the header that declares these.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" void __sanitizer_start_switch_fiber(void**, const void*, std::size_t);
extern "C" void __sanitizer_finish_switch_fiber(void*, const void**, std::size_t*);
// NOLINTEND(bugprone-reserved-identifier)

namespace lanewise::simulator {

#ifdef __SANITIZE_ADDRESS__
inline constexpr bool under_asan = true;
#else
inline constexpr bool under_asan = false;
#endif

class fiber {
 public:
  // Stands for the stack of a host thread.
  fiber() = default;

  // `entry` starts with `arrive`, and never returns. The stack is never freed.
  fiber(void (*entry)(), unsigned number) : bytes_(stack_bytes) {
    bottom_ = mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (bottom_ == MAP_FAILED) throw std::bad_alloc();
    char* const bottom = static_cast<char*>(const_cast<void*>(bottom_));
    mprotect(bottom, guard_bytes, PROT_NONE);
    // Staggered, or the tops of a warp's stacks would all compete for one set of the cache.
    auto* const top = reinterpret_cast<void (**)()>(bottom + bytes_ - number % 32 * 384);
    top[-2] = entry;
    saved_ = top - 2 - saved_registers;
  }

  // Suspends this fiber, which is the one that is running.
  void switch_to(fiber& next) {
    void* fake_stack = nullptr;
    if constexpr (under_asan) {
      left_ = this;
      __sanitizer_start_switch_fiber(&fake_stack, next.bottom_, next.bytes_);
    }
    swap_stacks(&saved_, &next.saved_);
    arrive(fake_stack);
  }

  static void arrive(void* fake_stack = nullptr) {
    if constexpr (under_asan) {
      __sanitizer_finish_switch_fiber(fake_stack, &left_->bottom_, &left_->bytes_);
    }
  }

 private:
  static constexpr std::size_t stack_bytes = 256 << 10;
  static constexpr std::size_t guard_bytes = 64 << 10;
  static constexpr int saved_registers = 6;

  // The x86-64 calling convention leaves every other register to the caller.
  [[gnu::naked, gnu::noinline]] static void swap_stacks(void** /*from*/, void** /*to*/) {
    asm("push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15;"
        "mov %rsp, (%rdi); mov (%rsi), %rsp;"
        "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp; ret");
  }

  static inline fiber* left_ = nullptr;
  void* saved_ = nullptr;
  const void* bottom_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace lanewise::simulator
