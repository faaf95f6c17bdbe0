// A CUDA thread is a fiber. A multiprocessor holds one block, and is a host thread only so that it
// has its own `__shared__` variables: a single turn passes between them, and none run at once.
#include "simulator/scheduler.hpp"

#include <cuda_runtime.h>
#include <link.h>
#include <semaphore.h>

#include <bit>
#include <iostream>
#include <mutex>
#include <random>
#include <thread>
#include <vector>

#include "lanewise/gpu/dynamic_shared.cuh"
#include "simulator/fiber.hpp"

namespace lanewise::simulator {
namespace {

// Under ASan `__shared__` variables exist once, and it guards dynamic shared memory by itself.
constexpr int resident_blocks = under_asan ? 1 : multiprocessors;
constexpr std::size_t shared_guard_bytes = under_asan ? 0 : 4096;
constexpr unsigned all_lanes = ~0U;
// Sleeps in a row, with no block passing a barrier or ending, that are taken for a deadlock.
constexpr int most_sleeps = 100'000;

[[noreturn, gnu::cold]] void fail(auto... words) {
  std::cerr << "simulator: block " << blockIdx.x << ", warp " << threadIdx.x / 32 << ": ";
  (std::cerr << ... << words) << '\n';
  std::abort();
}

// Some versions of std::binary_semaphore lose wake-ups.
class signal {
 public:
  signal() { sem_init(&count_, 0, 0); }
  void give() { sem_post(&count_); }
  void await() {
    while (sem_wait(&count_) != 0) continue;
  }

 private:
  sem_t count_{};
};

// The masks are sets of lanes. A lane that is only alive runs, or waits at the block's barrier.
struct warp {
  unsigned alive, ready, gathered, asleep;
  unsigned first_thread;
  const char* collective;
  // Early lanes fill one while late lanes still read the other.
  gathering gatherings[2];
  unsigned filling;
};

struct multiprocessor {
  signal turn;
  bool busy = false;
  fiber scheduler;
  std::vector<fiber> threads;
  std::vector<warp> warps;
  warp* running = nullptr;
  const char* barrier = nullptr;
  int votes = 0, votes_at_last_barrier = 0;
};

struct launch_state {
  const grid* launched;
  std::minstd_rand random;
  unsigned started_blocks = 0;
  int sleeps = 0;
} state;

multiprocessor* device = nullptr;
multiprocessor* here = nullptr;  // the one whose turn it is
signal finished;

// Any other multiprocessor that has a block or could start one, or null.
multiprocessor* another_with_work() {
  const auto first = state.random();
  for (int i = 0; i < resident_blocks; ++i) {
    multiprocessor* other = device + (first + i) % resident_blocks;
    if (other != here && (other->busy || state.started_blocks < gridDim.x)) return other;
  }
  return nullptr;
}

void let_another_block_run() {
  multiprocessor* const other = another_with_work();
  if (other == nullptr) return;
  const auto mine = std::tuple(here, blockIdx, threadIdx, detail::dynamic_shared);
  other->turn.give();
  std::get<0>(mine)->turn.await();
  std::tie(here, blockIdx, threadIdx, detail::dynamic_shared) = mine;
}

fiber& take_ready_lane(warp& lanes) {
  const int lane = falling_order ? std::bit_width(lanes.ready) - 1 : std::countr_zero(lanes.ready);
  lanes.ready ^= 1U << lane;
  threadIdx.x = lanes.first_thread + lane;
  return here->threads[threadIdx.x];
}

unsigned lane_bit() { return 1U << threadIdx.x % 32; }

// Returns once this thread has been made ready, and has had its turn.
void suspend() {
  fiber& self = here->threads[threadIdx.x];
  self.switch_to(here->running->ready != 0 ? take_ready_lane(*here->running) : here->scheduler);
}

void serve_as_thread() {
  fiber::arrive();
  for (;;) {
    state.launched->kernel();
    here->running->alive ^= lane_bit();
    suspend();
  }
}

void run_warp(warp& lanes) {
  here->running = &lanes;
  if (lanes.ready != 0) here->scheduler.switch_to(take_ready_lane(lanes));
  if (lanes.gathered == 0 || lanes.asleep != 0) return;
  if (lanes.alive != all_lanes) fail(lanes.collective, " names lanes that have exited");
  fail("deadlock: some lanes wait at ", lanes.collective, ", and the others at ", here->barrier);
}

// Runs each warp as far as it can go, then readies those that may go on. False if all have exited.
bool advance_block() {
  unsigned alive = 0;
  unsigned asleep = 0;
  for (std::size_t i = 0; i < here->warps.size(); ++i) {
    warp& lanes = here->warps[falling_order ? here->warps.size() - 1 - i : i];
    run_warp(lanes);
    alive |= lanes.alive;
    asleep |= lanes.asleep;
  }
  if (asleep != 0) {
    if (++state.sleeps > most_sleeps) fail("deadlock: no running block ends this one's sleep");
    for (warp& lanes : here->warps) lanes.ready = std::exchange(lanes.asleep, 0);
    let_another_block_run();
    return true;
  }
  state.sleeps = 0;
  here->barrier = nullptr;
  here->votes_at_last_barrier = std::exchange(here->votes, 0);
  for (warp& lanes : here->warps) lanes.ready = lanes.alive;
  if (alive != 0) maybe_let_another_block_run();
  return alive != 0;
}

void run_block(unsigned turn) {
  blockIdx.x = falling_order ? gridDim.x - 1 - turn : turn;
  while (here->threads.size() < blockDim.x) {
    here->threads.emplace_back(serve_as_thread, here->threads.size());
  }
  here->warps.clear();
  for (unsigned first = 0; first < blockDim.x; first += 32) {
    const unsigned lanes = all_lanes >> (32 - std::min(blockDim.x - first, 32U));
    here->warps.push_back({.alive = lanes, .ready = lanes, .first_thread = first});
  }
  std::vector shared(state.launched->shared_bytes + shared_guard_bytes, poison);
  detail::dynamic_shared = reinterpret_cast<uint4*>(shared.data());

  while (advance_block()) continue;

  if (std::count(shared.end() - shared_guard_bytes, shared.end(), poison) != shared_guard_bytes) {
    fail("a write past the end of dynamic shared memory");
  }
}

// Fills the calling thread's copy of the program's thread-local variables, of which a
// multiprocessor uses only the `__shared__` ones. The program is the first module to be listed.
int poison_static_shared(dl_phdr_info* program, std::size_t /*size*/, void* /*unused*/) {
  for (int i = 0; i < program->dlpi_phnum; ++i) {
    const auto& segment = program->dlpi_phdr[i];
    if (segment.p_type == PT_TLS) std::memset(program->dlpi_tls_data, poison, segment.p_memsz);
  }
  return 1;
}

void serve_as_multiprocessor(multiprocessor* self) {
  for (;;) {
    self->turn.await();
    here = self;
    if constexpr (!under_asan) dl_iterate_phdr(poison_static_shared, nullptr);
    self->busy = true;
    while (state.started_blocks < gridDim.x) run_block(state.started_blocks++);
    self->busy = false;
    multiprocessor* const other = another_with_work();
    (other != nullptr ? other->turn : finished).give();
  }
}

}  // namespace

void run(const grid& launched) {
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  if (device == nullptr) {
    device = new multiprocessor[resident_blocks];  // never freed, as its threads never end
    for (int i = 0; i < resident_blocks; ++i) {
      std::thread(serve_as_multiprocessor, device + i).detach();
    }
  }
  state = {&launched, std::minstd_rand(launched.blocks)};
  gridDim = launched.blocks;
  blockDim = launched.threads;
  device->turn.give();
  finished.await();
}

const gathering& gather_warp(const char* name, unsigned mask, std::uint64_t value) {
  if (mask != all_lanes) fail(name, " is simulated only with the full mask");
  warp& lanes = *here->running;
  gathering& all = lanes.gatherings[lanes.filling];
  if (lanes.gathered == 0) {
    lanes.collective = name;
    all.nonzero = 0;
  } else if (name != lanes.collective && std::strcmp(name, lanes.collective) != 0) {
    fail("some lanes wait at ", lanes.collective, ", and others at ", name);
  }
  all.values[threadIdx.x % 32] = value;
  all.nonzero |= static_cast<unsigned>(value != 0) << threadIdx.x % 32;
  lanes.gathered |= lane_bit();
  if (lanes.gathered == all_lanes) {
    lanes.ready = std::exchange(lanes.gathered, 0);
    lanes.filling ^= 1;
  }
  suspend();
  return all;
}

int count_in_block(const char* name, bool vote) {
  const char* const earlier = std::exchange(here->barrier, name);
  if (earlier != nullptr && earlier != name && std::strcmp(earlier, name) != 0) {
    fail("some threads wait at ", earlier, ", and others at ", name);
  }
  here->votes += vote ? 1 : 0;
  suspend();
  return here->votes_at_last_barrier;
}

void let_all_others_run() {
  here->running->asleep |= lane_bit();
  suspend();
}

void maybe_let_another_block_run() {
  if (state.random() % 3 == 0) let_another_block_run();
}

}  // namespace lanewise::simulator
