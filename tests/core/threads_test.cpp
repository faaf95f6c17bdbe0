// How the CPU's threads live with the rest of the program.
#ifndef __CUDACC__

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "core/sample_calls.hpp"
#include "harness/once.hpp"
#include "harness/recorder.hpp"
#include "lanewise/outer.hpp"
#include "lanewise/partition.hpp"
#include "lanewise/sort.hpp"

namespace lanewise::test {
namespace {

using Threads = in_plain_setting;
using observer = std::function<void(std::int64_t)>;

// Runs one of each call, with `observe` called on every item as it is read.
std::vector<std::function<void(const cpu&)>> observed_calls(std::size_t size,
                                                            const observer& observe) {
  const auto read = [observe](std::int64_t i) { return observe(i), i; };
  const auto items = lw::map(read, lw::iota(size));
  const auto is_odd = [](std::int64_t i) { return i % 2 == 1; };
  return {[=](const cpu& on) { lw::sort(on, items, lw::rows(size / 10, 10), lw::discard); },
          [=](const cpu& on) { lw::sort(on, items, lw::discard); },
          [=](const cpu& on) { lw::stable_partition(on, items, is_odd, lw::discard, lw::discard); },
          [=](const cpu& on) { lw::outer(on, items, lw::iota(2), std::plus<>{}, lw::discard); },
          [=](const cpu& on) {
            lw::outer_reduce(on, items, lw::iota(2), std::plus<>{}, lw::sum{}, lw::over::all,
                             lw::discard);
          }};
}

TEST_F(Threads, AFunctorsExceptionReachesTheCaller) {
  const auto throw_at_some = [](std::int64_t i) {
    if (i % 100'000 == 77'777) throw std::domain_error("from a functor");
  };
  for (const auto& call : observed_calls(4 * many_items, throw_at_some)) {
    for (const int threads : {1, 3}) EXPECT_THROW(call({threads}), std::domain_error);
  }
}

TEST_F(Threads, SmallInputsAndOneThreadStayOnTheCaller) {
  std::atomic<int> strays = 0;
  const auto count_strays = [&, caller = std::this_thread::get_id()](std::int64_t /*i*/) {
    if (std::this_thread::get_id() != caller) ++strays;
  };
  for (const auto& call : observed_calls(100, count_strays)) call({.threads = 3});
  for (const auto& call : observed_calls(many_items, count_strays)) call({.threads = 1});
  EXPECT_EQ(strays, 0);
}

// Threads that share a row read its keys more than once.
TEST_F(Threads, KeysThatChangeAreStillWrittenOnceEach) {
  unsigned calls = 0;
  const auto impure =
      lw::map([&](std::int64_t /*i*/) { return increment(&calls); }, lw::iota(many_items));
  const recorder<unsigned> out(many_items);
  lw::sort(cpu{.threads = 3}, impure, out.sink());
  EXPECT_LT(std::ranges::max(out.read()), calls);
}

TEST_F(Threads, ANegativeNumberIsRefused) {
  for (const sample_call& call : sample_calls()) {
    for (const std::size_t size : {std::size_t{40}, many_items}) {
      const trial arrays(call, size);
      EXPECT_EQ(refusal([&](auto /*on*/) { arrays.start({.threads = -2}); }),
                "lanewise::cpu: threads is -2, expected 0 or more")
          << call.label;
      EXPECT_TRUE(arrays.output_is_untouched());
    }
  }
}

bool every_call_is_right() {
  return std::ranges::all_of(sample_calls(), [](const sample_call& call) {
    const trial arrays(call, many_items);
    arrays.start({.threads = 3});
    return static_cast<bool>(arrays.is_right());
  });
}

TEST_F(Threads, SeveralCallersAtOnce) {
  std::atomic<int> right = 0;
  std::vector<std::thread> callers(3);
  for (auto& caller : callers)
    caller = std::thread([&] { right += every_call_is_right() ? 1 : 0; });
  for (auto& caller : callers) caller.join();
  EXPECT_EQ(right, 3);
}

TEST_F(Threads, CallsWorkOnBothSidesOfAFork) {
  ASSERT_TRUE(every_call_is_right());
  const pid_t child = fork();
  if (child == 0) {
    alarm(120);  // ends a child that waits for threads it does not have
    _exit(every_call_is_right() ? 0 : 1);
  }
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
  EXPECT_TRUE(every_call_is_right());
}

}  // namespace
}  // namespace lanewise::test

#endif
