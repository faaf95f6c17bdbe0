#include "lanewise/outer.hpp"

#include <functional>
#include <vector>

namespace lw = lanewise;

void store(const std::vector<double>& a, std::vector<double>& out) {
#if defined(NARROW_OUTPUT)
  lw::outer(lw::cpu{}, a, a, std::plus<>{}, std::vector<float>(out.size()));
#elif defined(INTS_INTO_BYTES)
  lw::outer(lw::cpu{}, std::vector{1}, std::vector{2}, std::plus<>{}, std::vector<char>(1));
#elif defined(PACKED_BITS)
  std::vector<bool> bits(out.size());
  lw::outer(lw::cpu{}, a, a, std::less<>{}, lw::range(bits.begin(), bits.end()));
#elif defined(FUNCTOR_OF_ONE_ARGUMENT)
  lw::outer(lw::cpu{}, a, a, std::negate<>{}, out);
#else
  lw::outer(lw::cpu{}, a, a, std::plus<>{}, out);
#endif
}

#ifdef SUM_IN_32_BITS
using total_type = std::int32_t;
#elif defined(SIGNED_INTO_UNSIGNED)
using total_type = std::uint64_t;
#else
using total_type = std::int64_t;
#endif

#ifdef FLOATS_INTO_AN_INTEGER
using term = float;
#else
using term = int;
#endif

void reduce(const std::vector<term>& a, total_type& total) {
  lw::outer_reduce(lw::cpu{}, a, a, std::plus<>{}, lw::sum{}, lw::over::all, total);
}
