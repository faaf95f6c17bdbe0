// Real inputs, from the folder that --data names. Without one, each reader says that its cases
// are skipped and returns nothing.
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

// Reads cross_sections/*.txt: an energy and a value a line.
std::vector<grid> real_grids(const session& bench);

struct length_list {
  std::string name;
  std::vector<size_t> lengths;

  // The offsets of these lengths, repeated until there are `items` items or just more.
  [[nodiscard]] std::vector<int> offsets_up_to(size_t items) const;
};

// Reads row_lengths/*.txt: a length a line.
std::vector<length_list> real_lengths(const session& bench);

}  // namespace lanewise::bench
