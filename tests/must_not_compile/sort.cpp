#include "lanewise/sort.hpp"

#include <array>
#include <vector>

namespace lw = lanewise;

void call(const std::vector<int>& keys, std::vector<int>& out) {
#if defined(KEYS_ARE_NOT_NUMBERS)
  lw::sort(lw::cpu{}, std::vector<std::array<int, 2>>(), lw::discard);
#elif defined(NARROW_OUTPUT)
  lw::sort(lw::cpu{}, keys, std::vector<float>());
#elif defined(CONST_OUTPUT)
  lw::sort(lw::cpu{}, out, keys);
#elif defined(LAZY_OUTPUT)
  lw::sort(lw::cpu{}, keys, lw::iota(3));
#elif defined(FLOAT_POSITIONS)
  lw::argsort(lw::cpu{}, keys, out, std::vector<float>());
#elif defined(NARROW_VALUES)
  lw::sort_by_key(lw::cpu{}, keys, std::vector<double>(), out, std::vector<float>());
#elif defined(POINTER_AS_ARRAY)
  lw::sort(lw::cpu{}, keys.data(), lw::rows(1, 3), out);
#else
  lw::sort(lw::cpu{}, keys, out);
#endif
}
