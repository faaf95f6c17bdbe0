#pragma once

#include <ranges>

namespace thrust {
auto make_counting_iterator(auto first) { return std::views::iota(first).begin(); }
}  // namespace thrust
