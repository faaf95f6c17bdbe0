// Real energy grids, from the folder that --data names.
#pragma once

#include <string>
#include <vector>

#include "harness/bench.hpp"

namespace lanewise::bench {

struct grid {
  std::string name;
  std::vector<double> energies;
  std::vector<double> values;
};

// Reads cross_sections/*.txt: an energy and a value a line. Without a data folder, says that these
// cases are skipped and returns none.
std::vector<grid> real_grids(const session& bench);

}  // namespace lanewise::bench
