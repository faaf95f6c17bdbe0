#include "lanewise/partition.hpp"

#include <vector>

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
}
