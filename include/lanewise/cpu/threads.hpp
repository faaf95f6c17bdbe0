// Work on several threads. OpenMP stays inside the compiled library.
#pragma once

#include "lanewise/core/arithmetic.hpp"
#include "lanewise/cpu/executor.hpp"
#include "lanewise/cpu/vectorized.hpp"

namespace lanewise::detail {

// The threads that `on` allows. Throws if it asks for a negative number.
int thread_count(const cpu& on);

// Calls `run(context, task)` for each task below `tasks`, and rethrows the first exception.
void run_tasks(const cpu& on, size_t tasks, void (*run)(const void*, size_t), const void* context);

// Calls `body(begin, end)` on each run of `grain` positions in [0, count). The runs do not depend
// on the number of threads, so neither does a result that is put together from them in order.
template <class Body>
void parallel_for(const cpu& on, size_t count, size_t grain, const Body& body) {
  const auto task = [&](size_t i) { body(i * grain, lesser(count, (i + 1) * grain)); };
  const auto run = [](const void* context, size_t i) {
    (*static_cast<decltype(&task)>(context))(i);
  };
  run_tasks(on, divide_up(count, grain), run, &task);
}

// Calls `body(i)` for each i below `count`.
template <class Body>
void for_each(const cpu& on, size_t count, const Body& body) {
  constexpr size_limit grain{size_t{1} << 12, 5};
  parallel_for(on, count, grain(), [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) body(i);
  });
}

// About how many calls of a `for_each` body keep the executor busy.
inline size_t workers_to_fill(const cpu& on) { return static_cast<size_t>(thread_count(on)); }

inline void wait(const cpu& /*on*/) {}

// The value at an address in the executor's memory.
template <class T>
T fetch(const cpu& /*on*/, const T* address) {
  return *address;
}

template <class Input>
auto read_item(const cpu& /*on*/, const Input& input, size_t i) {
  return input[i];
}

// Whether `holds` for any position in [begin, end). It has no early exit, so that it vectorises.
template <class Predicate>
bool any_in(size_t begin, size_t end, const Predicate& holds) {
  unsigned any = 0;
  vectorized([&] {
    unsigned found = 0;
    for (size_t i = begin; i < end; ++i) found |= holds(i) ? 1U : 0U;
    any = found;
  });
  return any != 0;
}

// The first position below `count` at which `is_bad` holds, or `count`.
template <class Predicate>
size_t find_first(const cpu& on, size_t count, const Predicate& is_bad) {
  constexpr size_limit grain{size_t{1} << 16, 7};
  bool any = false;
  parallel_for(on, count, grain(), [&](size_t begin, size_t end) {
    if (any_in(begin, end, is_bad)) __atomic_store_n(&any, true, __ATOMIC_RELAXED);
  });
  size_t first = any ? 0 : count;
  while (first < count && !is_bad(first)) ++first;
  return first;
}

}  // namespace lanewise::detail
