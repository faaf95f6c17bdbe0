// Cross sections of a reactor, after the "large" problem of the XSBench mini-app. For a neutron of
// some energy in some material, interpolate five columns in the table of each of the material's
// nuclides, add them up by density, and name the largest.
#include <array>
#include <numeric>

#include "lanewise/partition.hpp"
#include "lanewise/permute.hpp"
#include "lanewise/search.hpp"
#include "lanewise/sort.hpp"
#include "support.hpp"

using namespace example;

constexpr std::size_t nuclides = 355;
constexpr std::size_t points = 11'303;
constexpr std::size_t columns = 5;
constexpr std::array nuclides_in_material{321, 5, 4, 4, 27, 21, 21, 21, 21, 21, 9, 9};
constexpr std::array material_weights{.140, .052, .275, .134, .154, .064,
                                      .066, .055, .008, .015, .025, .013};
#ifdef __CUDACC__
constexpr std::size_t lookups = 17'000'000;
#else
constexpr std::size_t lookups = 50'000;
#endif

struct ingredient {
  int nuclide;
  double density;
};

// `Grids` is anything with `grids[nuclide].locate(energy)`.
template <class Grids>
struct largest_cross_section {
  Grids grids;
  std::span<const double> values;
  std::span<const ingredient> ingredients;
  std::span<const int> first_ingredient;

  LANEWISE_HOST_DEVICE int operator()(double energy, int material) const {
    double sums[columns] = {};
    for (int i = first_ingredient[material]; i < first_ingredient[material + 1]; ++i) {
      const auto [nuclide, density] = ingredients[i];
      const auto [interval, fraction] = grids[nuclide].locate(energy);
      const double* low = &values[(nuclide * points + interval) * columns];
      for (std::size_t column = 0; column < columns; ++column) {
        sums[column] += density * (low[column] + fraction * (low[columns + column] - low[column]));
      }
    }
    int largest = 0;
    for (int column = 1; column < int{columns}; ++column) {
      if (sums[column] > sums[largest]) largest = column;
    }
    return largest;
  }
};

// The usual way: a binary search in each table.
struct bisected_grids {
  const double* energies;

  LANEWISE_HOST_DEVICE bisected_grids operator[](std::size_t nuclide) const {
    return {energies + nuclide * points};
  }

  [[nodiscard]] LANEWISE_HOST_DEVICE lw::location<double> locate(double energy) const {
    const double* low = upper_bound(energies + 1, energies + points - 1, energy) - 1;
    const double fraction = (energy - low[0]) / (low[1] - low[0]);
    return {static_cast<std::size_t>(low - energies), std::fmin(std::fmax(fraction, 0.0), 1.0)};
  }
};

struct materials {
  std::vector<ingredient> ingredients;
  std::vector<int> first_ingredient{0};

  materials() {
    std::mt19937 random;
    std::vector<int> order(nuclides);
    std::iota(order.begin(), order.end(), 0);
    for (const int count : nuclides_in_material) {
      std::ranges::shuffle(order, random);
      for (int i = 0; i < count; ++i) {
        ingredients.push_back({order[i], std::uniform_real_distribution()(random)});
      }
      first_ingredient.push_back(static_cast<int>(ingredients.size()));
    }
  }
};

template <class Grids>
void look_up_all(const largest_cross_section<Grids>& look_up, const array<double>& energies,
                 const array<int>& in_material, array<int>& largest) {
#ifdef __CUDACC__
  thrust::transform(thrust::cuda::par_nosync, energies.begin(), energies.end(), in_material.begin(),
                    largest.begin(), look_up);
#else
  std::ranges::transform(energies, in_material, largest.begin(), look_up);
#endif
}

// Look-ups of one material and nearly one energy read the same few points of each table. A band is
// some two points wide, and all the materials' bands can be numbered in 16 bits.
struct band_of {
  static constexpr int per_material = 5'461;
  static constexpr int count = per_material * int{nuclides_in_material.size()};

  LANEWISE_HOST_DEVICE int operator()(double energy, int material) const {
    return material * per_material + static_cast<int>(energy * per_material);
  }
};

template <class LookUp>
struct look_up_at {
  LookUp look_up;
  std::span<const double> energies;
  std::span<const int> in_material;

  LANEWISE_HOST_DEVICE int operator()(int i) const { return look_up(energies[i], in_material[i]); }
};

void reactor() {
  const std::uniform_real_distribution unit;
  array<double> grid_energies(random_items(nuclides * points, unit));
  const auto tables = lw::rows(nuclides, points);
  lw::sort(on, grid_energies, tables, grid_energies);
  const lw::sorted_index grids(on, lw::tables(grid_energies, tables));

  const materials made;
  const array<ingredient> ingredients(made.ingredients);
  const array<int> first_ingredient(made.first_ingredient);
  const array<double> values(random_items(nuclides * points * columns, unit));
  const array<double> energies(random_items(lookups, unit));
  const array<int> in_material(random_items(
      lookups, std::discrete_distribution(material_weights.begin(), material_weights.end())));

  const auto in = [&]<class Grids>(Grids searched) {
    return largest_cross_section<Grids>{searched, span_of(values), span_of(ingredients),
                                        span_of(first_ingredient)};
  };
  const auto as_they_come = [&](auto look_up) {
    return
        [&, look_up](array<int>& largest) { look_up_all(look_up, energies, in_material, largest); };
  };
  array<int> order(lookups);
  const auto band_by_band = [&](array<int>& largest) {
    const auto bands = lw::map(band_of{}, energies, in_material);
    lw::partition_by(on, lw::iota(lookups), bands, band_of::count, order, lw::discard);
    const look_up_at<decltype(in(grids.view()))> look_up{in(grids.view()), span_of(energies),
                                                         span_of(in_material)};
    lw::scatter(on, lw::map(look_up, order), order, largest);
  };
  std::printf("  %zu look-ups; the index takes %zu MB\n", lookups, grids.bytes() / 1'000'000);
  race<int> timed("The largest of five cross sections, for each", lookups);
  timed.reference_on_executor("a binary search in each table",
                              as_they_come(in(bisected_grids{span_of(grid_energies).data()})));
  timed.enter("view[nuclide].locate", as_they_come(in(grids.view())));
  timed.enter("the same, after lw::partition_by", band_by_band);
}

int main() { return run("Cross sections of a reactor", {reactor}); }
