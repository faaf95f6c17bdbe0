#pragma once

#include <iterator>

namespace thrust {
template <class Iterator>
inline constexpr bool is_contiguous_iterator_v = std::contiguous_iterator<Iterator>;
}
