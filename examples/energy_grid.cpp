// Searches a large, uneven energy grid for random energies: in bulk, and inside your own kernel.
#include <utility>

#include "lanewise/search.hpp"
#include "support.hpp"

using namespace example;

constexpr lw::asof_options to_nearest{.direction = lw::direction::nearest};

// Adds up the cross sections that a particle meets as each of three collisions halves its energy.
template <class Grid>
struct slow_down {
  Grid grid;
  std::span<const double> cross_sections;

  LANEWISE_HOST_DEVICE double operator()(double energy) const {
    double sum = 0;
    for (int collision = 0; collision < 3; ++collision, energy /= 2) {
      const auto [i, fraction] = grid.locate(energy);
      sum += cross_sections[i] + fraction * (cross_sections[i + 1] - cross_sections[i]);
    }
    return sum;
  }
};

// An index's view is a small value: a kernel takes it as a parameter, and a loop just uses it.
using indexed_physics = slow_down<lw::index_view<double>>;

#ifdef __CUDACC__
__global__ void transport_kernel(indexed_physics physics, std::span<const double> particles,
                                 std::span<double> sums) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < particles.size()) sums[i] = physics(particles[i]);
}

void transport(const indexed_physics& physics, const array<double>& particles,
               array<double>& sums) {
  constexpr unsigned threads = 256;
  const unsigned blocks = (particles.size() + threads - 1) / threads;
  transport_kernel<<<blocks, threads>>>(physics, span_of(particles), span_of(sums));
}
#else
void transport(const indexed_physics& physics, const array<double>& particles,
               array<double>& sums) {
  for (std::size_t i = 0; i < particles.size(); ++i) sums[i] = physics(particles[i]);
}
#endif

void small_input() {
  const array<double> energies{1, 2, 4, 8, 64};
  const array<double> cross_sections{40, 20, 10, 6, 13};
  const array<double> particles{6, 7, 40};
  array<int> nearest(particles.size());
  array<double> sums(particles.size());

  const lw::sorted_index grid(on, energies);
  lw::asof(on, grid, particles, nearest, to_nearest);
  transport({grid.view(), span_of(cross_sections)}, particles, sums);

  show("energies", energies);
  show("cross sections", cross_sections);
  show("particles", particles);
  show_answer("nearest", nearest, {2, 3, 4});
  show_answer("sums met", sums, {53, 44.5, 23.75});
}

// The usual way, for energies inside the grid.
struct bisected_grid {
  std::span<const double> energies;

  [[nodiscard]] LANEWISE_HOST_DEVICE std::pair<int, double> locate(double energy) const {
    const double* above = upper_bound(energies.data(), energies.data() + energies.size(), energy);
    return {above - energies.data() - 1, (energy - above[-1]) / (above[0] - above[-1])};
  }

  // The position of the nearest energy.
  LANEWISE_HOST_DEVICE int operator()(double energy) const {
    const double* above = upper_bound(energies.data(), energies.data() + energies.size(), energy);
    return above - energies.data() - (energy - above[-1] <= above[0] - energy ? 1 : 0);
  }
};

// Spread evenly over the decades from 10^first to 10^last.
std::vector<double> random_energies(std::size_t count, double first, double last) {
  auto energies = random_items(count, std::uniform_real_distribution(first, last));
  for (double& energy : energies) energy = std::pow(10, energy);
  return energies;
}

// Like a nuclide's grid: twelve decades wide, with most of its points among the resonances.
std::vector<double> uneven_grid() {
  auto energies = random_energies(5'000, -5, 7);
  const auto resonances = random_energies(55'000, 1, 4);
  energies.insert(energies.end(), resonances.begin(), resonances.end());
  std::ranges::sort(energies);
  return energies;
}

void large_input() {
  const auto host_energies = uneven_grid();
  const auto host_cross_sections =
      random_items(host_energies.size(), std::uniform_real_distribution(1.0, 100.0));
  const auto host_particles = random_energies(4'000'000, -3, 6);
  const array<double> energies(host_energies);
  const array<double> cross_sections(host_cross_sections);
  const array<double> particles(host_particles);
  const lw::sorted_index grid(on, energies);

  race<int> bulk("The nearest of 60,000 energies for 4 million particles", particles.size());
  bulk.reference("std::upper_bound", [&](auto& nearest) {
    std::ranges::transform(host_particles, nearest.begin(), bisected_grid{host_energies});
  });
#ifdef __CUDACC__
  bulk.enter("thrust::transform with a binary search", [&](auto& nearest) {
    thrust::transform(thrust::cuda::par_nosync, particles.begin(), particles.end(), nearest.begin(),
                      bisected_grid{span_of(energies)});
  });
#endif
  bulk.enter("lw::asof, on an index built beforehand",
             [&](auto& nearest) { lw::asof(on, grid, particles, nearest, to_nearest); });

  race<double> own("Three look-ups for each, from our own code", particles.size());
  own.reference("std::upper_bound", [&](auto& sums) {
    const slow_down<bisected_grid> physics{{host_energies}, host_cross_sections};
    std::ranges::transform(host_particles, sums.begin(), physics);
  });
#ifdef __CUDACC__
  own.enter("thrust::transform with a binary search", [&](auto& sums) {
    const slow_down<bisected_grid> physics{{span_of(energies)}, span_of(cross_sections)};
    thrust::transform(thrust::cuda::par_nosync, particles.begin(), particles.end(), sums.begin(),
                      physics);
  });
#endif
  own.enter("view.locate", [&](auto& sums) {
    transport({grid.view(), span_of(cross_sections)}, particles, sums);
  });
}

int main() { return run("5. Energies in an uneven grid", {small_input, large_input}); }
