// Recognises device memory that was given to the CPU, which would otherwise crash on it. Such
// memory exists only once the program has loaded the CUDA driver, so only then is the driver asked.
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>

#include <atomic>
#include <cstdint>
#include <mutex>

#include "lanewise/cpu/executor.hpp"

namespace lanewise::detail {
namespace {

// cuPointerGetAttributes and its constants, so that this library builds without the toolkit.
using get_attributes = int (*)(unsigned count, int* names, void** values, std::uintptr_t pointer);
constexpr int memory_type_attribute = 2;
constexpr int is_managed_attribute = 8;
constexpr unsigned device_memory_type = 2;

// A child forked while another thread is in dl_iterate_phdr would find its lock held forever.
std::mutex listing;
void start_listing() { listing.lock(); }
void end_listing() { listing.unlock(); }
[[maybe_unused]] const int fork_handlers = pthread_atfork(start_listing, end_listing, end_listing);

unsigned long long libraries_loaded() {
  const std::scoped_lock lock(listing);
  unsigned long long count = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t /*size*/, void* out) {
        *static_cast<unsigned long long*>(out) = library->dlpi_adds;
        return 1;
      },
      &count);
  return count;
}

// Looking for the driver takes microseconds, so it is repeated only after a library was loaded.
get_attributes loaded_driver() {
  static std::atomic<get_attributes> found;
  static std::atomic<unsigned long long> looked_at;
  if (found.load() != nullptr) return found;
  if (const auto loaded = libraries_loaded(); loaded != looked_at) {
    if (void* driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD)) {
      found = reinterpret_cast<get_attributes>(dlsym(driver, "cuPointerGetAttributes"));
    }
    looked_at = loaded;
  }
  return found;
}

}  // namespace

bool is_device_memory(const void* pointer) {
  const get_attributes ask = loaded_driver();
  unsigned type = 0;
  unsigned managed = 0;
  int names[] = {memory_type_attribute, is_managed_attribute};
  void* values[] = {&type, &managed};
  return ask != nullptr && ask(2, names, values, reinterpret_cast<std::uintptr_t>(pointer)) == 0 &&
         type == device_memory_type && managed == 0;
}

}  // namespace lanewise::detail
