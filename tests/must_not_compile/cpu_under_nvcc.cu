// In a CUDA file, lw::cpu still takes host-only code of every kind, without a warning.
#include <deque>
#include <vector>

#include "lanewise/outer.hpp"
#include "lanewise/partition.hpp"
#include "lanewise/sort.hpp"

namespace lw = lanewise;

struct host_only {
  std::vector<int> weights;

  int operator()(int a, int b = 0) const { return weights.at(a) + b; }
};

void call(const host_only& f, std::deque<int>& queue, std::vector<int>& out, std::int64_t& total) {
  const lw::cpu on;
#ifdef DEVICE_LAMBDA
  lw::stable_partition(on, out, [] __device__(int item) { return item > 0; }, out, total);
#else
  const auto range = lw::range(queue.begin(), queue.end());
  const auto items = lw::map(f, range);
  const auto sink = lw::sink([&](std::int64_t i, int item) { out.at(i) = item; });
  lw::sort(on, items, sink);
  lw::stable_partition(on, items, [&](int item) { return out.at(item) > 0; }, range, total);
  lw::outer(on, range, items, f, lw::lookup(items, sink, 0));
  lw::outer_reduce(on, items, out, f, lw::sum{}, lw::over::all, total);
#endif
}
