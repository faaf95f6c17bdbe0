#include <span>

#include "lanewise/outer.hpp"
#include "lanewise/partition.hpp"

namespace lw = lanewise;

struct host_only {
  int operator()(int a, int b = 0) const { return a + b; }
};

struct both_sides {
  __host__ __device__ int operator()(int a, int b = 0) const { return a + b; }
};

bool is_selected(int item);
int2 operator+(int2 a, int2 b);

void call(const lw::gpu& on, std::span<const int> in, std::span<int> out, int* count) {
#if defined(HOST_ONLY_MAP)
  lw::stable_partition(on, lw::map(host_only{}, in), both_sides{}, out, count);
#elif defined(HOST_ONLY_SINK)
  lw::stable_partition(on, in, both_sides{}, lw::sink(host_only{}), count);
#elif defined(HOST_ONLY_PREDICATE)
  lw::stable_partition(on, in, host_only{}, out, count);
#elif defined(HOST_ONLY_PAIR_FUNCTOR)
  lw::outer(on, in, in, host_only{}, out);
#elif defined(HOST_ONLY_OPERATOR)
  lw::outer(on, std::span<int2>(), std::span<int2>(), std::plus<>{}, lw::discard);
#elif defined(DEVICE_LAMBDA_LOSES_FRACTION)
  lw::outer(on, in, in, [] __device__(int a, int b) { return a * 0.5 + b; }, out);
#elif defined(VARIABLE_AS_COUNT)
  lw::stable_partition(on, in, both_sides{}, out, *count);
#elif defined(FUNCTION_POINTER)
  lw::stable_partition(on, in, is_selected, out, count);
#elif defined(DEVICE_LAMBDA_IN_MAP)
  lw::outer(on, lw::map([] __device__(int item) { return item; }, in), in, both_sides{}, out);
#else
  lw::stable_partition(on, lw::map(both_sides{}, in), both_sides{}, lw::sink(both_sides{}), count);
  lw::outer(on, in, in, both_sides{}, out);
#endif
}
