// Functors that only the CPU can take.
#include <atomic>

#include "harness/once.hpp"
#include "search/oracle.hpp"

#ifndef __CUDACC__
namespace lanewise::test {
namespace {

using HostSearch = in_plain_setting;

// Stands for a functor that owns memory, whose every copy is an allocation.
struct counts_copies {
  std::atomic<int>* copies;

  explicit counts_copies(std::atomic<int>* counter) : copies(counter) {}
  counts_copies(const counts_copies& other) : copies(other.copies) { ++*copies; }

  std::int64_t operator()(std::int64_t i) const { return i; }
  void operator()(std::int64_t i, std::int64_t position) const { EXPECT_EQ(position, i); }
};

TEST_F(HostSearch, FunctorsAreNotCopiedForEachQuery) {
  const auto copies_for = [](std::size_t queries) {
    std::atomic<int> copies = 0;
    const counts_copies f(&copies);
    lw::lower_bound(current_executor(), lw::map(f, lw::iota(100'000)),
                    lw::map(f, lw::iota(queries)), lw::sink(f));
    return copies.load();
  };
  EXPECT_EQ(copies_for(1'000), copies_for(1));
}

}  // namespace
}  // namespace lanewise::test
#endif
