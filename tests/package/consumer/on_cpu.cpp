#include <functional>
#include <lanewise/lanewise.hpp>
#include <vector>

namespace lw = lanewise;

int main() {
  const std::vector<int> a{2, 5, 8, 7, 3, 1};
  const std::vector<int> b{8, 4, 6, 4, 2, 9};
  std::vector<int> c(a.size());
  lw::sort(lw::cpu{}, lw::map(std::plus<>{}, a, b), lw::rows(2, 3), c);
  return c == std::vector{9, 10, 14, 5, 10, 11} ? 0 : 1;
}
