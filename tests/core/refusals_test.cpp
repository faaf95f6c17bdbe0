// Arguments that every call refuses, by name, before it writes anything.
#include <functional>

#include "core/sample_calls.hpp"
#include "harness/once.hpp"
#include "lanewise/outer.hpp"

namespace lanewise::test {
namespace {

using std::string;
using Refusals = in_plain_setting;

// The message, less the "lanewise::<call>: " that it must start with.
string refusal_of(const sample_call& call, std::span<const unsigned> in, std::span<unsigned> out) {
  const string message = refusal([&](auto on) { call.start(on, in, out); });
  const string start = "lanewise::" + string(call.name) + ": ";
  EXPECT_EQ(message.substr(0, start.size()), start);
  return message.substr(std::min(start.size(), message.size()));
}

std::span<unsigned> moved_to(void* address, std::span<unsigned> array) {
  return {static_cast<unsigned*>(address), array.size()};
}

TEST_F(Refusals, AnOutputOfTheWrongSize) {
  for (const sample_call& call : sample_calls()) {
    if (call.takes_any_output_size) continue;
    const trial arrays(call, 40);
    const std::size_t right = arrays.out().size();
    for (const std::size_t size : {right - 1, right + 1}) {
      const auto out = output<unsigned>(size);
      EXPECT_EQ(refusal_of(call, arrays.in(), {out.data(), size}),
                string(call.output_name) + " has " + std::to_string(size) + " items, expected " +
                    std::to_string(right));
      EXPECT_TRUE(out.untouched());
    }
  }
}

TEST_F(Refusals, NullPointers) {
  for (const sample_call& call : sample_calls()) {
    const trial arrays(call, 40);
    EXPECT_EQ(refusal_of(call, moved_to(nullptr, arrays.in()), arrays.out()),
              string(call.input_name) + " is a null pointer");
    EXPECT_EQ(refusal_of(call, arrays.in(), moved_to(nullptr, arrays.out())),
              string(call.output_name) + " is a null pointer");
    EXPECT_TRUE(arrays.output_is_untouched());
  }
}

TEST_F(Refusals, MisalignedPointers) {
  const string complaint = " is misaligned: expected an address that is a multiple of 4";
  const auto bytes = output<char>(1000);
  for (const sample_call& call : sample_calls()) {
    const trial arrays(call, 40);
    EXPECT_EQ(refusal_of(call, moved_to(bytes.data() + 1, arrays.in()), arrays.out()),
              call.input_name + complaint);
    EXPECT_EQ(refusal_of(call, arrays.in(), moved_to(bytes.data() + 2, arrays.out())),
              call.output_name + complaint);
    EXPECT_TRUE(arrays.output_is_untouched() && bytes.untouched());
  }
}

TEST_F(Refusals, AnOutputThatSharesOneItemWithTheInput) {
  const auto memory = output<unsigned>(300);
  const std::span in(memory.data() + 130, 40);
  for (const sample_call& call : sample_calls()) {
    const std::size_t size = call.expected(words(in.size())).size();
    const string complaint =
        string(call.output_name) + " overlaps " + call.input_name + ", expected " +
        (call.works_in_place ? "the very same array or a separate one" : "separate memory");
    EXPECT_EQ(refusal_of(call, in, {in.data() + in.size() - 1, size}), complaint);
    EXPECT_EQ(refusal_of(call, in, {in.data() - size + 1, size}), complaint);
  }
  EXPECT_TRUE(memory.untouched());
}

TEST_F(Refusals, ButNotOneThatOnlyTouchesIt) {
  for (const sample_call& call : sample_calls()) {
    const words items(40, 1);
    const words want = call.expected(items);
    const auto memory = output<unsigned>(items.size() + want.size());
    memory.write(items);
    const std::span all(memory.data(), memory.size());
    run([&](auto on) { call.start(on, all.first(items.size()), all.last(want.size())); });
    EXPECT_TRUE(same(memory.read(items.size(), want.size()), want)) << call.label;
  }
}

TEST_F(Refusals, PitchedArraysMayInterleaveButNotOverlap) {
  const auto memory = in_out<int>({1, 0, 0, 2, 0, 0, 3, 0, 0, 0});
  const auto b = input<int>({10, 20});
  const auto columns = [&](int first, std::size_t count) {
    return lw::pitched(memory.data() + first, 3 * sizeof(int), 3, count);
  };
  const auto add = [&](int first_column) {
    return [&, first_column](auto on) {
      lw::outer(on, columns(0, 1), b, std::plus<>{}, columns(first_column, 2));
    };
  };
  EXPECT_EQ(refusal(add(0)), "lanewise::outer: output overlaps a, expected separate memory");
  EXPECT_EQ(refusal(add(2)), "lanewise::outer: output overlaps a, expected separate memory");
  run(add(1));
  EXPECT_TRUE(same(memory.read(), {1, 11, 21, 2, 12, 22, 3, 13, 23, 0}));
}

TEST_F(Refusals, ALookupThatWouldGoWrong) {
  const auto bytes = output<std::uint8_t>(4);
  const auto refusal_with = [&](std::size_t side, int fill) {
    return refusal([&](auto on) {
      lw::outer(on, lw::iota(side), lw::iota(side), std::plus<>{}, lw::lookup(bytes, bytes, fill));
    });
  };
  EXPECT_EQ(refusal_with(2, 0),
            "lanewise::outer: output overlaps lookup's values, expected separate memory");
  EXPECT_EQ(refusal_with(2, 256),
            "lanewise::lookup: fill is 256, which the output's type cannot hold");
  EXPECT_EQ(refusal_with(2, -7),
            "lanewise::lookup: fill is -7, which the output's type cannot hold");
  EXPECT_EQ(refusal_with(3, 0), "lanewise::outer: output has 4 items, expected 9");
  EXPECT_EQ(refusal_with(std::size_t{1} << 32, 0),
            "lanewise::outer: 4294967296 x 4294967296 items are more than 2^62");
  EXPECT_TRUE(bytes.untouched());
}

#ifdef __CUDACC__
TEST_F(Refusals, HostMemoryOnTheGpu) {
  const string complaint = " is host memory, expected device, managed or pinned memory";
  for (const sample_call& call : sample_calls()) {
    const trial arrays(call, 40);
    words host(arrays.out().size());
    EXPECT_EQ(refusal_of(call, arrays.items(), arrays.out()), call.input_name + complaint);
    EXPECT_EQ(refusal_of(call, arrays.in(), host), call.output_name + complaint);
    EXPECT_TRUE(arrays.output_is_untouched());
    EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  }
}
#endif

}  // namespace
}  // namespace lanewise::test
