#include "lanewise/search.hpp"

#include <vector>

namespace lw = lanewise;

void call(const std::vector<float>& keys, std::vector<int>& out) {
  const lw::cpu on;
#if defined(UNSIGNED_MATCHES)
  lw::asof(on, keys, keys, std::vector<unsigned>(out.size()));
#elif defined(FLOAT_POSITIONS)
  lw::lower_bound(on, keys, keys, std::vector<float>(out.size()));
#elif defined(VIEW_AS_TABLE)
  lw::lower_bound(on, lw::sorted_index(on, keys).view(), keys, out);
#elif defined(BARE_OFFSETS)
  lw::tables(keys, out);
#elif defined(INTERPOLATED_INTEGERS)
  lw::interpolate(on, keys, keys, keys, out);
#else
  lw::asof(on, keys, keys, out);
#endif
}
