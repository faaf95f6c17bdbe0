#include <cstdio>
#include <exception>
#include <map>
#include <set>
#include <stdexcept>

#include "harness/bench.hpp"

namespace lanewise::bench {
namespace {

std::map<std::string, suite>& suites() {
  static std::map<std::string, suite> all;
  return all;
}

struct request {
  session settings;
  std::set<std::string> suites;
  std::string json;
};

request parse(const std::vector<std::string>& words) {
  request asked;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const bool has_value = i + 1 < words.size();
    if (suites().contains(word)) {
      asked.suites.insert(word);
    } else if (word == "--seed" && has_value) {
      asked.settings.seed = std::stoull(words[++i]);
    } else if (word == "--data" && has_value) {
      asked.settings.data_folder = words[++i];
    } else if (word == "--python" && has_value) {
      asked.settings.python = words[++i];
    } else if (word == "--only" && has_value) {
      asked.settings.filter = words[++i];
    } else if (word == "--json" && has_value) {
      asked.json = words[++i];
    } else {
      std::string usage = "unexpected '" + word +
                          "'\nusage: [SUITE...] [--only TEXT] [--seed N] [--data FOLDER] "
                          "[--python PROGRAM] [--json FILE]\nsuites:";
      for (const auto& [name, run] : suites()) usage += " " + name;
      throw std::invalid_argument(usage);
    }
  }
  return asked;
}

int run(request asked) {
  if (machine_name().empty()) {
    std::puts("skipped: no GPU");
    return 0;
  }
  for (const auto& [name, run_suite] : suites()) {
    if (asked.suites.empty() || asked.suites.contains(name)) run_suite(asked.settings);
  }
  const bool agreed = print_report(asked.settings.results);
  if (!asked.json.empty()) write_json(asked.json, asked.settings);
  return agreed ? 0 : 1;
}

}  // namespace

bool add_suite(const char* name, suite run) { return suites().emplace(name, run).second; }

}  // namespace lanewise::bench

int main(int argc, char** argv) {
  try {
    return lanewise::bench::run(lanewise::bench::parse({argv + 1, argv + argc}));
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 2;
  }
}
