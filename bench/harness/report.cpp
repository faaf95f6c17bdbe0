#include <algorithm>
#include <cstdio>
#include <fstream>
#include <iomanip>
#include <sstream>

#include "harness/bench.hpp"

namespace lanewise::bench {
namespace {

// Timings repeat to within this, so a case this near its goal has met it.
constexpr double goal_tolerance = 0.95;

const timing& fastest_peer(const result& r) {
  return *std::ranges::min_element(r.peers, {}, &timing::seconds);
}

double share_of_goal(const result& r) { return r.goal.seconds / r.ours; }
double rate(const result& r, double seconds) { return r.items / seconds / 1e9; }

const char* verdict(const result& r) {
  if (!r.agrees) return "WRONG";
  return share_of_goal(r) >= goal_tolerance ? "met" : "missed";
}

std::string short_number(double value) {
  std::ostringstream text;
  text << value;
  return text.str();
}

std::ostream& operator<<(std::ostream& out, const timing& t) {
  return out << R"({"name": )" << std::quoted(t.name) << R"(, "seconds": )" << t.seconds << "}";
}

}  // namespace

void session::record(result measured) {
  if (measured.goal.seconds == 0) measured.goal = times_faster(1, fastest_peer(measured));
  std::fprintf(stderr, "%5.2f of its goal: %s\n", share_of_goal(measured), measured.name.c_str());
  results.push_back(std::move(measured));
}

timing times_faster(double ratio, const timing& peer) {
  return {short_number(ratio) + " x " + peer.name, peer.seconds / ratio};
}

timing share_of(double share, const timing& floor) {
  return {short_number(share) + " of " + floor.name, floor.seconds / share};
}

timing card_rate(double items, double on_h200, double on_h100) {
  for (const auto& [card, goal] : {std::pair{"H200", on_h200}, {"H100", on_h100}}) {
    if (machine_name().find(card) != std::string::npos) {
      return {short_number(goal) + " G/s", items / goal / 1e9};
    }
  }
  return {};
}

bool print_report(std::vector<result>& results) {
  std::ranges::stable_sort(results, {},
                           [](const result& r) { return r.agrees ? share_of_goal(r) : 0; });
  std::printf("%s. Rates in G items/s, worst case first.\n", machine_name().c_str());
  std::printf("%-62s %9s %8s %6s %7s  %s\n", "case", "us", "ours", "ratio", "of goal",
              "(goal) | peers | floor");
  for (const result& r : results) {
    std::printf("%-62s %9.1f %8.4g %6.2f %7.2f  %s (%s)", r.name.c_str(), r.ours * 1e6,
                rate(r, r.ours), fastest_peer(r).seconds / r.ours, share_of_goal(r), verdict(r),
                r.goal.name.c_str());
    for (const timing& peer : r.peers) {
      std::printf(" | %s %.4g", peer.name.c_str(), rate(r, peer.seconds));
    }
    if (r.floor.seconds != 0) {
      std::printf(" | floor: %s %.4g", r.floor.name.c_str(), rate(r, r.floor.seconds));
    }
    std::puts("");
  }
  return std::ranges::all_of(results, &result::agrees);
}

void write_json(const std::string& path, const session& finished) {
  std::ofstream out;
  out.exceptions(std::ios::failbit | std::ios::badbit);
  out.open(path);
  out << std::setprecision(4) << R"({"machine": )" << std::quoted(machine_name()) << R"(, "seed": )"
      << finished.seed << R"(, "cases": [)";
  for (const result& r : finished.results) {
    out << (&r == finished.results.data() ? "\n" : ",\n") << R"({"name": )" << std::quoted(r.name)
        << R"(, "items": )" << static_cast<std::uint64_t>(r.items) << R"(, "seconds": )" << r.ours
        << R"(, "peers": [)";
    for (const timing& peer : r.peers) out << (&peer == r.peers.data() ? "" : ", ") << peer;
    out << "]";
    if (r.floor.seconds != 0) out << R"(, "floor": )" << r.floor;
    out << R"(, "ratio": )" << fastest_peer(r).seconds / r.ours << R"(, "goal": )" << r.goal
        << R"(, "verdict": )" << std::quoted(verdict(r)) << "}";
  }
  out << "\n]}\n";
  out.close();
}

}  // namespace lanewise::bench
