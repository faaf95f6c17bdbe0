// How much scratch the GPU takes, that it all goes back, and what happens when there is none.
#ifdef __CUDACC__

#include "core/metered_resource.hpp"
#include "core/sample_calls.hpp"
#include "harness/once.hpp"

namespace lanewise::test {
namespace {

using Scratch = in_plain_setting;

TEST_F(Scratch, StaysWithinTheBounds) {
  for (const sample_call& call : sample_calls()) {
    for (const std::size_t size : {std::size_t{1000}, many_items}) {
      const trial arrays(call, size);
      metered_resource resource;
      arrays.start(resource.executor());
      EXPECT_TRUE(arrays.is_right());
      EXPECT_LE(resource.peak(), call.most_scratch * arrays.in().size_bytes()) << call.label;
    }
  }
}

TEST_F(Scratch, AFailedAllocationLeavesTheArraysAsTheyWere) {
  int failures = 0;
  for (const sample_call& call : sample_calls()) {
    const trial arrays(call, many_items);
    const auto out = call.works_in_place ? arrays.in() : arrays.out();
    // Each allocation fails in turn, until the call has all that it asks for.
    for (int granted = 0;; ++granted, ++failures) {
      metered_resource resource(granted);
      try {
        call.start(resource.executor(), arrays.in(), out);
        break;
      } catch (const std::bad_alloc&) {
        ASSERT_TRUE(arrays.input_is_whole() && arrays.output_is_untouched())
            << call.label << ", after " << granted << " allocations";
      }
    }
  }
  EXPECT_GT(failures, 0);
}

}  // namespace
}  // namespace lanewise::test

#endif
