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

void reduce_segments(const std::vector<double>& a, const std::vector<int>& offsets,
                     std::vector<unsigned>& out) {
  const auto both = lw::by_segment(a, lw::ragged(offsets));
#if defined(SEGMENTS_ON_ONE_SIDE)
  lw::outer(lw::cpu{}, both, a, std::less<>{}, out);
#elif defined(BARE_OPERATION)
  lw::outer_reduce(lw::cpu{}, a, a, std::less<>{}, std::plus<>{}, lw::over::b, out);
#elif defined(NARROW_IDENTITY)
  lw::outer_reduce(lw::cpu{}, a, a, std::plus<>{}, lw::reducer(std::plus<>{}, 0U), lw::over::b,
                   out);
#elif defined(UNSIGNED_ARGMIN)
  lw::outer_reduce(lw::cpu{}, both, both, std::plus<>{}, lw::argmin{}, lw::over::b, out);
#else
  lw::outer_reduce(lw::cpu{}, both, both, std::less<>{}, lw::reducer(std::plus<>{}, 0U),
                   lw::over::b, out);
#endif
}
