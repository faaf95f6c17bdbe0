// One step of a particle code: group the particles by material, sort each group by energy, look
// each up in its material's table, and scatter the answers back. On the GPU the step is one CUDA
// graph, captured once and replayed on each new batch.
#include "lanewise/lanewise.hpp"
#include "support.hpp"

using namespace example;

constexpr std::size_t materials = 12;
constexpr std::size_t points = 5'000;
constexpr std::size_t particles = 1'000'000;

struct simulation {
  array<double> grid;  // a row for each material
  array<double> cross_sections;
  array<int> material = array<int>(particles);
  array<double> energy = array<double>(particles);
  array<double> answer = array<double>(particles);

  array<int> order = array<int>(particles);
  array<int> offsets = array<int>(materials + 1);
  array<double> grouped = array<double>(particles);
  array<double> found = array<double>(particles);

  // The host never learns the sizes of the groups: `offsets` stays on the device.
  void step(const auto& executor) {
    const auto groups = lw::ragged(offsets);
    lw::partition_by(executor, lw::iota(particles), material, materials, order, offsets);
    lw::gather(executor, energy, order, grouped, 0);
    lw::sort_by_key(executor, grouped, order, groups, grouped, order);
    lw::interpolate(executor, lw::tables(grid, lw::rows(materials, points)), cross_sections,
                    lw::by_segment(grouped, groups), found);
    lw::scatter(executor, found, order, answer);
  }
};

#ifdef __CUDACC__
// Captures the step, and returns what replays it.
auto prepare(simulation& state) {
  cudaGraph_t graph = nullptr;
  check(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
  state.step(lw::gpu{cudaStreamPerThread});
  check(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  cudaGraphExec_t runnable = nullptr;
  check(cudaGraphInstantiate(&runnable, graph));
  check(cudaGraphDestroy(graph));
  return [owner = std::shared_ptr<CUgraphExec_st>(runnable, cudaGraphExecDestroy)] {
    check(cudaGraphLaunch(owner.get(), cudaStreamPerThread));
  };
}
#else
auto prepare(simulation& state) {
  return [&] { state.step(on); };
}
#endif

double interpolated(const double* grid, const double* values, double energy) {
  const auto low = std::upper_bound(grid + 1, grid + points - 1, energy) - grid - 1;
  const double fraction = std::clamp((energy - grid[low]) / (grid[low + 1] - grid[low]), 0.0, 1.0);
  return values[low] + fraction * (values[low + 1] - values[low]);
}

void three_steps() {
  const std::uniform_real_distribution unit;
  auto grid = random_items(materials * points, unit);
  for (auto row = grid.begin(); row != grid.end(); row += points) std::sort(row, row + points);
  const auto values = random_items(materials * points, unit);
  simulation state{.grid = array<double>(grid), .cross_sections = array<double>(values)};
  const auto step = prepare(state);

  for (const int in_use : {12, 1, 5}) {
    const auto material = random_items(particles, std::uniform_int_distribution(0, in_use - 1));
    const auto energy = random_items(particles, unit);
    state.material = material;
    state.energy = energy;
    wait();
    step();
    wait();

    std::vector<double> want(particles);
    for (std::size_t i = 0; i < particles; ++i) {
      want[i] = interpolated(&grid[material[i] * points], &values[material[i] * points], energy[i]);
    }
    verify("a step", state.answer, want);
    show("offsets", state.offsets);
  }
}

int main() { return run("Group, sort, look up and scatter back", {three_steps}); }
