#include "harness/real_data.hpp"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <functional>

namespace lanewise::bench {
namespace {

std::vector<std::filesystem::path> text_files(const session& bench, const std::string& folder) {
  std::vector<std::filesystem::path> files;
  if (bench.data_folder.empty()) {
    std::printf("skipped: the real %s, which need --data\n", folder.c_str());
    return files;
  }
  for (const auto& file : std::filesystem::directory_iterator(bench.data_folder + "/" + folder)) {
    if (file.path().extension() == ".txt") files.push_back(file.path());
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

std::vector<grid> real_grids(const session& bench) {
  std::vector<grid> grids;
  for (const auto& path : text_files(bench, "cross_sections")) {
    grid& read = grids.emplace_back(grid{.name = path.stem()});
    std::ifstream in(path);
    for (double energy = 0, value = 0; in >> energy >> value;) {
      read.energies.push_back(energy);
      read.values.push_back(value);
    }
    if (!in.eof() || read.energies.size() < 2) {
      detail::refuse("bench", path.string(), ": point ", read.energies.size() + 1,
                     " is not an energy and a value");
    }
  }
  return grids;
}

std::vector<int> length_list::offsets_up_to(size_t items) const {
  std::vector<int> offsets{0};
  for (size_t i = 0; static_cast<size_t>(offsets.back()) < items; ++i) {
    offsets.push_back(offsets.back() + static_cast<int>(lengths[i % lengths.size()]));
  }
  return offsets;
}

std::vector<length_list> real_lengths(const session& bench) {
  constexpr size_t longest = size_t{1} << 30;  // so that offsets fit the peers' int
  std::vector<length_list> lists;
  for (const auto& path : text_files(bench, "row_lengths")) {
    auto& lengths = lists.emplace_back(length_list{.name = path.stem()}).lengths;
    std::ifstream in(path);
    for (size_t length = 0; in >> length && length <= longest;) lengths.push_back(length);
    if (!in.eof() || std::ranges::all_of(lengths, std::logical_not{})) {
      detail::refuse("bench", path.string(), ": item ", lengths.size() + 1,
                     " is not a row's length");
    }
  }
  return lists;
}

}  // namespace lanewise::bench
