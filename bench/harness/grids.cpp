#include "harness/grids.hpp"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>

namespace lanewise::bench {

std::vector<grid> real_grids(const session& bench) {
  std::vector<grid> grids;
  if (bench.data_folder.empty()) {
    std::puts("skipped: the real energy grids, which need --data");
    return grids;
  }
  for (const auto& file :
       std::filesystem::directory_iterator(bench.data_folder + "/cross_sections")) {
    if (file.path().extension() != ".txt") continue;
    grid& read = grids.emplace_back(grid{.name = file.path().stem()});
    std::ifstream in(file.path());
    for (double energy = 0, value = 0; in >> energy >> value;) {
      read.energies.push_back(energy);
      read.values.push_back(value);
    }
    if (!in.eof() || read.energies.size() < 2) {
      detail::refuse("bench", file.path().string(), ": point ", read.energies.size() + 1,
                     " is not an energy and a value");
    }
  }
  std::ranges::sort(grids, {}, &grid::name);
  return grids;
}

}  // namespace lanewise::bench
