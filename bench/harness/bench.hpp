// The benchmark harness. A suite times its cases with `time`, compares outputs, and hands each case
// to `session::record`. The report ranks the cases by their distance from the goal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "lanewise/core/error.hpp"
#include "lanewise/executors.hpp"

namespace lw = lanewise;

namespace lanewise::bench {

using std::size_t;

struct timing {
  std::string name;
  double seconds = 0;
};

struct result {
  std::string name;
  double items = 0;  // what the rates count: queries, keys or pairs
  double ours = 0;   // seconds
  std::vector<timing> peers;
  timing floor{};       // what the hardware allows, where that was measured
  timing goal{};        // the time to reach; without one, the fastest peer's
  bool agrees = false;  // whether our output equals the peer's
};

struct session {
  std::uint64_t seed = 1;
  std::string data_folder;  // real data; cases that need it are skipped without
  std::string python;       // an interpreter with NumPy and Polars, to time those as peers
  std::string filter;       // only cases whose name holds this
  std::vector<result> results;

  [[nodiscard]] bool wants(const std::string& name) const {
    return name.find(filter) != std::string::npos;
  }

  void record(result measured);
};

using suite = void (*)(session&);
bool add_suite(const char* name, suite run);

// What each back end's machine file provides.
std::string machine_name();  // empty if it cannot run here

// The median time of `work`, after a warm-up. `prepare` runs untimed before each repetition.
double time(const std::function<void()>& work, const std::function<void()>& prepare = [] {});

// Goals.
timing times_faster(double ratio, const timing& peer);
timing share_of(double share, const timing& floor);
// A rate, in billions of items a second, that is set for these two cards only.
timing card_rate(double items, double on_h200, double on_h100);

// Prints the table, worst case first. Returns whether every output agreed with its peer's.
bool print_report(std::vector<result>& results);
void write_json(const std::string& path, const session& finished);

// Joins words and numbers into a case's name.
template <class... Parts>
std::string label(Parts... parts) {
  std::string text;
  (detail::append(text, parts), ...);
  return text;
}

}  // namespace lanewise::bench

#define LANEWISE_BENCHMARK(name)                                \
  void name##_suite(session& bench);                            \
  const bool name##_is_added = add_suite(#name, &name##_suite); \
  void name##_suite(session& bench)
