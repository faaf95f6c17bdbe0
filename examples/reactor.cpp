// Cross sections of a reactor, after the "large" problem of the XSBench mini-app. For a neutron of
// some energy in some material, interpolate five columns in the table of each of the material's
// nuclides, add them up by density, and name the largest.
#include <array>
#include <numeric>

#include "lanewise/partition.hpp"
#include "lanewise/search.hpp"
#include "lanewise/sort.hpp"
#include "support.hpp"

using namespace example;

constexpr int nuclides = 355;
constexpr int points = 11'303;
constexpr int columns = 5;
constexpr std::array nuclides_in_material{321, 5, 4, 4, 27, 21, 21, 21, 21, 21, 9, 9};
constexpr std::array material_weights{.140, .052, .275, .134, .154, .064,
                                      .066, .055, .008, .015, .025, .013};
#ifdef __CUDACC__
constexpr int lookups = 17'000'000;
constexpr int bands = 1 << 14;
#else
constexpr int lookups = 50'000;
constexpr int bands = 1 << 10;
#endif

struct alignas(16) point {
  double energy;
  double values[columns];
};

struct alignas(16) ingredient {
  int nuclide;
  double density;
};

// The arrays of the problem, in the executor's memory.
struct reactor_data {
  const point* tables;
  const ingredient* ingredients;
  const int* first_ingredient;  // of each material
  const double* energies;       // of each look-up
  const int* in_material;
};

struct cross_sections {
  double sums[columns] = {};

  LANEWISE_HOST_DEVICE void add(double density, const point& low, const point& high,
                                double fraction) {
    for (int column = 0; column < columns; ++column) {
      sums[column] +=
          density * (low.values[column] + fraction * (high.values[column] - low.values[column]));
    }
  }

  [[nodiscard]] LANEWISE_HOST_DEVICE int largest() const {
    int best = 0;
    double most = sums[0];
    for (int column = 1; column < columns; ++column) {
      if (sums[column] > most) {
        best = column;
        most = sums[column];
      }
    }
    return best;
  }
};

// Answers look-up i. `Grids` is anything with `grids[nuclide].locate(energy)`.
template <class Grids>
struct look_up_one {
  reactor_data data;
  Grids grids;
  int* largest;

  LANEWISE_HOST_DEVICE void operator()(int i) const {
    const double energy = data.energies[i];
    const int material = data.in_material[i];
    cross_sections total;
    for (int k = data.first_ingredient[material]; k < data.first_ingredient[material + 1]; ++k) {
      const auto [nuclide, density] = data.ingredients[k];
      const auto [interval, fraction] = grids[nuclide].locate(energy);
      const point* low = &data.tables[nuclide * points + interval];
      total.add(density, low[0], low[1], fraction);
    }
    largest[i] = total.largest();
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
    return {static_cast<std::size_t>(low - energies), std::clamp(fraction, 0.0, 1.0)};
  }
};

// The fast way puts the look-ups in order of material and energy, so that neighbours read the same
// few points. Energies lie in [0, 1), and with powers of two their groups and bands are exact.
struct group_of {
  static constexpr int per_material = 64 * bands;
  static constexpr int count = per_material * int{nuclides_in_material.size()};

  LANEWISE_HOST_DEVICE int operator()(double energy, int material) const {
    return material * per_material + static_cast<int>(energy * per_material);
  }
};

// One search of each table, for a band's lower edge, serves all the look-ups in that band.
struct edge_of_search {
  LANEWISE_HOST_DEVICE double operator()(std::int64_t search) const {
    const int band = static_cast<int>(search) / nuclides;
    return static_cast<double>(band) / bands;
  }
};

struct table_of_search {
  LANEWISE_HOST_DEVICE int operator()(std::int64_t search) const {
    return static_cast<int>(search) % nuclides;
  }
};

// Answers a run of look-ups in that order. They usually share each table's interval.
struct look_up_run {
  static constexpr int length = 4;
  static_assert(lookups % length == 0);

  reactor_data data;
  const std::uint16_t* points_below;  // for each band, in each table
  const int* order;
  int* largest;

  struct interval {
    point low;
    point high;
    double inverse_width;
  };

  [[nodiscard]] LANEWISE_HOST_DEVICE interval find(int nuclide, double energy) const {
    const point* table = data.tables + std::ptrdiff_t{nuclide} * points;
    const int below = points_below[static_cast<int>(energy * bands) * nuclides + nuclide];
    int above = std::clamp(below, 1, points - 1);
    point low = table[above - 1];
    point high = table[above];
    while (above < points - 1 && high.energy <= energy) {
      low = high;
      high = table[++above];
    }
    return {low, high, 1 / (high.energy - low.energy)};
  }

  LANEWISE_HOST_DEVICE void operator()(int run) const {
    const int* mine = order + std::ptrdiff_t{run} * length;
    double energies[length];
    for (int j = 0; j < length; ++j) energies[j] = data.energies[mine[j]];
    const int first = data.in_material[mine[0]];
    const int last = data.in_material[mine[length - 1]];
    for (int material = first; material <= last; ++material) {
      cross_sections totals[length];
      add_up(material, energies, totals);
      for (int j = 0; j < length; ++j) {
        if (first == last || data.in_material[mine[j]] == material)
          largest[mine[j]] = totals[j].largest();
      }
    }
  }

  LANEWISE_HOST_DEVICE void add_up(int material, const double (&energies)[length],
                                   cross_sections (&totals)[length]) const {
    const int end = data.first_ingredient[material + 1];
    for (int k = data.first_ingredient[material]; k < end; ++k) {
      const auto [nuclide, density] = data.ingredients[k];
      interval held = find(nuclide, energies[0]);
      LANEWISE_UNROLL
      for (int j = 0; j < length; ++j) {
        const double energy = energies[j];
        if (j != 0 && (energy < held.low.energy || energy >= held.high.energy))
          held = find(nuclide, energy);
        const double fraction = (energy - held.low.energy) * held.inverse_width;
        totals[j].add(density, held.low, held.high, std::clamp(fraction, 0.0, 1.0));
      }
    }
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

#ifdef __CUDACC__
template <class Body>
__global__ void each_kernel(int count, Body body) {
  const auto i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < count) body(i);
}
#endif

template <class Body>
void for_each_below(int count, const Body& body) {
#ifdef __CUDACC__
  constexpr int threads = 128;
  each_kernel<<<(count + threads - 1) / threads, threads>>>(count, body);
#else
  for (int i = 0; i < count; ++i) body(i);
#endif
}

std::vector<point> points_at(const std::vector<double>& energies) {
  const auto values = random_items(energies.size() * columns, std::uniform_real_distribution());
  std::vector<point> made(energies.size());
  for (std::size_t i = 0; i < made.size(); ++i) {
    made[i].energy = energies[i];
    std::copy_n(&values[i * columns], columns, made[i].values);
  }
  return made;
}

void reactor() {
  const std::uniform_real_distribution unit;
  array<double> grid_energies(random_items(std::size_t{nuclides} * points, unit));
  const auto rows = lw::rows(nuclides, points);
  lw::sort(on, grid_energies, rows, grid_energies);
  const auto grids = lw::tables(grid_energies, rows);
  const lw::sorted_index index(on, grids);

  const materials made;
  const array<point> tables(points_at(to_host(grid_energies)));
  const array<ingredient> ingredients(made.ingredients);
  const array<int> first_ingredient(made.first_ingredient);
  const array<double> energies(random_items(lookups, unit));
  const array<int> in_material(random_items(
      lookups, std::discrete_distribution(material_weights.begin(), material_weights.end())));
  const reactor_data data{span_of(tables).data(), span_of(ingredients).data(),
                          span_of(first_ingredient).data(), span_of(energies).data(),
                          span_of(in_material).data()};

  const auto as_they_come = [&]<class Grids>(Grids searched) {
    return [&, searched](array<int>& largest) {
      for_each_below(lookups, look_up_one<Grids>{data, searched, span_of(largest).data()});
    };
  };
  array<int> order(lookups);
  array<std::uint16_t> points_below(std::size_t{bands} * nuclides);
  const auto in_order = [&](array<int>& largest) {
    const auto groups = lw::map(group_of{}, energies, in_material);
    lw::partition_by(on, lw::iota(lookups), groups, group_of::count, order, lw::discard);
    const auto searches = lw::iota(points_below.size());
    lw::lower_bound(
        on, grids,
        lw::by_id(lw::map(edge_of_search{}, searches), lw::map(table_of_search{}, searches)),
        points_below);
    for_each_below(lookups / look_up_run::length,
                   look_up_run{data, span_of(points_below).data(), span_of(order).data(),
                               span_of(largest).data()});
  };

  const std::size_t table_bytes =
      span_of(tables).size_bytes() + span_of(grid_energies).size_bytes();
  std::printf("  %d look-ups in %zu MB of tables; the index takes %zu MB more, the bands %zu MB\n",
              lookups, table_bytes / 1'000'000, index.bytes() / 1'000'000,
              span_of(points_below).size_bytes() / 1'000'000);
  race<int> timed("The largest of five cross sections, for each", lookups);
  timed.reference_on_executor("a binary search in each table",
                              as_they_come(bisected_grids{span_of(grid_energies).data()}));
  timed.enter("view[nuclide].locate", as_they_come(index.view()));
  timed.enter("lw::partition_by, and a search for each band", in_order);
}

int main() { return run("Cross sections of a reactor", {reactor}); }
