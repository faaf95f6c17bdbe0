// Nearest neighbours among 3-D points: among all of them, and within each point's own cell.
#include <numeric>

#include "lanewise/outer.hpp"
#include "support.hpp"

using namespace example;

struct point {
  float x, y, z;
};

struct squared_distance {
  LANEWISE_HOST_DEVICE float operator()(point p, point q) const {
    const point d{p.x - q.x, p.y - q.y, p.z - q.z};
    return d.x * d.x + d.y * d.y + d.z * d.z;
  }
};

// On a grid, so that every distance is exact and the check below can be too.
std::vector<point> random_points(std::size_t count) {
  const auto steps = random_items(3 * count, std::uniform_int_distribution(0, 1023));
  std::vector<point> points(count);
  for (std::size_t i = 0; i < count; ++i) {
    points[i] = {float(steps[3 * i]), float(steps[3 * i + 1]), float(steps[3 * i + 2])};
  }
  return points;
}

// The usual way. -1 if there is no site.
int nearest_site(point probe, const std::vector<point>& sites, int first, int end) {
  const auto distance = [&](point site) { return squared_distance{}(probe, site); };
  const auto nearest =
      std::ranges::min_element(sites.begin() + first, sites.begin() + end, {}, distance);
  return first == end ? -1 : static_cast<int>(nearest - sites.begin());
}

void among_all() {
  const auto host_probes = random_points(7'000);
  const auto host_sites = random_points(9'000);
  const array<point> probes(host_probes);
  const array<point> sites(host_sites);

  race<int> ways("The nearest of 9,000 sites to each of 7,000 probes", probes.size());
  ways.reference("std::min_element for each probe", [&](auto& nearest) {
    std::ranges::transform(host_probes, nearest.begin(), [&](point probe) {
      return nearest_site(probe, host_sites, 0, static_cast<int>(host_sites.size()));
    });
  });
  ways.enter("lw::outer_reduce", [&](auto& nearest) {
    lw::outer_reduce(on, probes, sites, squared_distance{}, lw::argmin{}, lw::over::b, nearest);
  });
}

// Where each cell's points start, for cells of up to 30.
std::vector<int> random_cells(std::size_t count) {
  auto offsets = random_items(count + 1, std::uniform_int_distribution(0, 30));
  std::exclusive_scan(offsets.begin(), offsets.end(), offsets.begin(), 0);
  return offsets;
}

void within_cells() {
  constexpr std::size_t cells = 100'000;
  const auto probe_cells = random_cells(cells);
  const auto site_cells = random_cells(cells);
  const auto host_probes = random_points(probe_cells.back());
  const auto host_sites = random_points(site_cells.back());
  const array<point> probes(host_probes);
  const array<point> sites(host_sites);
  const array<int> probe_offsets(probe_cells);
  const array<int> site_offsets(site_cells);

  race<int> ways("The nearest site in a probe's own cell, of 100,000 cells", probes.size());
  ways.reference("std::min_element for each probe", [&](auto& nearest) {
    for (std::size_t cell = 0; cell < cells; ++cell) {
      for (int i = probe_cells[cell]; i < probe_cells[cell + 1]; ++i) {
        nearest[i] =
            nearest_site(host_probes[i], host_sites, site_cells[cell], site_cells[cell + 1]);
      }
    }
  });
  ways.enter("lw::outer_reduce by segment", [&](auto& nearest) {
    lw::outer_reduce(on, lw::by_segment(probes, lw::ragged(probe_offsets)),
                     lw::by_segment(sites, lw::ragged(site_offsets)), squared_distance{},
                     lw::argmin{}, lw::over::b, nearest, {.global_positions = true});
  });
}

int main() { return run("Nearest neighbours among 3-D points", {among_all, within_cells}); }
