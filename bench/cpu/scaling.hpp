// Cases that run on all threads, whose peer is our own time on one.
#pragma once

#include <algorithm>
#include <cstring>

#include "harness/bench.hpp"
#include "lanewise/cpu/threads.hpp"

namespace lanewise::bench {

inline constexpr cpu one_thread{.threads = 1};
inline constexpr cpu all_threads{};

// The time of `move(begin, end)` over all of `bytes`.
template <class Move>
double time_on_bytes(const cpu& on, size_t bytes, const Move& move) {
  return time([&] { detail::parallel_for(on, bytes, size_t{1} << 20, move); });
}

template <class T>
timing copy_floor(const cpu& on, const std::vector<T>& from, std::vector<T>& to) {
  return {"copy", time_on_bytes(on, to.size() * sizeof(T), [&](size_t begin, size_t end) {
            std::memcpy(reinterpret_cast<char*>(to.data()) + begin,
                        reinterpret_cast<const char*>(from.data()) + begin, end - begin);
          })};
}

template <class T>
timing memset_floor(const cpu& on, std::vector<T>& to) {
  return {"memset", time_on_bytes(on, to.size() * sizeof(T), [&](size_t begin, size_t end) {
            std::memset(reinterpret_cast<char*>(to.data()) + begin, 1, end - begin);
          })};
}

// Records `work(on)`, which fills `out`. Each added thread should give 0.75 of a core, until the
// time is down to `floor`.
template <class T, class Work>
void record_scaling(session& bench, const std::string& name, size_t items, std::vector<T>& out,
                    const Work& work, const timing& floor = {}) {
  const timing alone{"one thread", time([&] { work(one_thread); })};
  const std::vector<T> expected = out;
  std::ranges::fill(out, T{});
  const double ours = time([&] { work(all_threads); });
  const timing scaled = times_faster(1 + 0.75 * (detail::thread_count(all_threads) - 1), alone);
  bench.record({.name = name,
                .items = static_cast<double>(items),
                .ours = ours,
                .peers = {alone},
                .floor = floor,
                .goal = floor.seconds > scaled.seconds ? share_of(1, floor) : scaled,
                .agrees = out == expected});
}

}  // namespace lanewise::bench
