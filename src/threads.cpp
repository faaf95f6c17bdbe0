#include "lanewise/cpu/threads.hpp"

#include <omp.h>
#include <pthread.h>

#include <atomic>
#include <exception>
#include <stdexcept>
#include <string>

namespace lanewise::detail {
namespace {

// libgomp's threads do not survive a fork, and the child would wait for them forever.
void retire_threads() { omp_pause_resource_all(omp_pause_soft); }

}  // namespace

int thread_count(const cpu& on) {
  if (on.threads < 0) {
    throw std::invalid_argument("lanewise::cpu: threads is " + std::to_string(on.threads) +
                                ", expected 0 or more");
  }
  return on.threads == 0 ? omp_get_max_threads() : on.threads;
}

void run_tasks(const cpu& on, size_t tasks, void (*run)(const void*, size_t), const void* context) {
  const auto threads = static_cast<int>(lesser<size_t>(thread_count(on), tasks));
  if (threads <= 1) {
    for (size_t task = 0; task < tasks; ++task) run(context, task);
    return;
  }
  [[maybe_unused]] static const int fork_handler = pthread_atfork(retire_threads, nullptr, nullptr);

  // Threads take several neighbouring tasks at a time, which keeps the prefetchers streaming.
  [[maybe_unused]] const size_t batch = greater(tasks / (static_cast<size_t>(threads) * 16), 1);
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
#pragma omp parallel for num_threads(threads) schedule(dynamic, batch)
  for (size_t task = 0; task < tasks; ++task) {
    try {
      if (!failed.load(std::memory_order_relaxed)) run(context, task);
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace lanewise::detail
