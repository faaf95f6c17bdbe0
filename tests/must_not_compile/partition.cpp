#include "lanewise/partition.hpp"

#include <optional>
#include <vector>

#include "lanewise/permute.hpp"

namespace lw = lanewise;

#ifdef ITEMS_OWN_MEMORY
using item = std::vector<int>;
#else
using item = int;
#endif

#ifdef PREDICATE_OF_ANOTHER_TYPE
bool is_selected(const char* text);
#else
bool is_selected(const item& candidate);
#endif

#ifdef FLOAT_COUNT
using count_type = float;
#else
using count_type = int;
#endif

void call(std::vector<item>& items, count_type& count) {
  lw::stable_partition(lw::cpu{}, items, is_selected, items, count);
#if defined(FLAGS_WITHOUT_MASK)
  lw::select(lw::cpu{}, items, std::vector<char>(), items, count);
#elif defined(FLOAT_MASK)
  lw::select(lw::cpu{}, items, lw::mask(std::vector<float>()), items, count);
#elif defined(FLOAT_BUCKETS)
  lw::partition_by(lw::cpu{}, items, std::vector<float>(), 1, lw::discard, lw::discard);
#elif defined(NUMBER_AS_BITS)
  lw::gather(lw::cpu{}, std::vector<lw::float16>(), items, lw::discard, 1.0F);
#elif defined(ITEMS_INTO_A_STRUCT)
  lw::scatter(lw::cpu{}, items, items, std::vector<std::optional<int> >());
#elif defined(FLOAT_INDICES)
  lw::gather(lw::cpu{}, items, std::vector<float>(), lw::discard, 0);
#endif
}
