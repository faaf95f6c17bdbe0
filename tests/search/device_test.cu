// What only the GPU's search has: staging, graphs, and sizes beyond 32 bits.
#include "harness/huge.hpp"
#include "search/oracle.hpp"

namespace lanewise::test {
namespace {

using DeviceSearch = in_plain_setting;
using HugeSearch = in_plain_setting;

constexpr std::size_t staging_bytes = 40 << 10;

// One block stages every table in turn, and searches each for all the queries.
__global__ void search_each_staged(lw::index_view<float> view, const float* queries, int count,
                                   int* out) {
  extern __shared__ uint4 shared[];
  const int thread = static_cast<int>(threadIdx.x + blockDim.x * threadIdx.y);
  for (std::size_t id = 0; id < view.table_count(); ++id) {
    const auto table = lw::stage(view[id], shared, staging_bytes);
    for (int i = thread; i < count; i += static_cast<int>(blockDim.x * blockDim.y)) {
      out[id * count + i] =
          static_cast<int>(table.asof(queries[i], {.direction = lw::direction::nearest}));
    }
  }
}

TEST_F(DeviceSearch, StagedTablesAnswerAlikeWhetherOrNotTheyFit) {
  ASSERT_LE(lw::staged_bytes<float>(2'001), staging_bytes);
  ASSERT_GT(lw::staged_bytes<float>(9'000), staging_bytes);  // but its keys alone fit
  const auto queries = queries_for(table_of<float>(shape::crowds, 2'001, 1), 1'000, 1);
  std::vector<float> keys;
  std::vector<int> offsets{0};
  std::vector<int> expected;
  for (const shape kind : all_shapes) {
    for (const std::size_t size : {2'001, 0, 129, 77, 3, 9'000, 11'000, 70'000}) {
      const auto table = table_of<float>(kind, size, 1);
      keys.insert(keys.end(), table.begin(), table.end());
      offsets.push_back(static_cast<int>(keys.size()));
      for (const float query : queries) {
        expected.push_back(
            static_cast<int>(expected_asof<float>(table, query, {direction::nearest, true})));
      }
    }
  }
  const lw::sorted_index index(current_executor(),
                               lw::tables(input(keys), lw::ragged(input(offsets))));
  const auto asked = input(queries);
  EXPECT_TRUE(same(written(expected.size(),
                           [&](lw::gpu on, auto& out) {
                             search_each_staged<<<1, dim3(24, 5), staging_bytes, on.stream>>>(
                                 index.view(), asked.data(), 1'000, out.data());
                           }),
                   expected));
}

TEST_F(DeviceSearch, AGraphRebuildsItsIndexFromNewKeysAndOffsets) {
  const auto keys = output<int>(600);
  const auto offsets = output<int>(3);
  const auto queries = input(random_between<int>(1'000, -(1 << 22), 1 << 22, 1));
  const auto out = output<int>(1'000);
  const auto call = [&] {
    lw::lower_bound(current_executor(), lw::tables(keys, lw::ragged(offsets)),
                    lw::by_segment(queries, lw::rows(2, 500)), out);
  };
  EXPECT_EQ(graph(call).nodes(), 1);  // a small call is one kernel
  detail::tiny_tiles = true;
  const graph indexing(call);
  EXPECT_GT(indexing.nodes(), 1);

  for (const int middle : {300, 20, 599}) {
    const auto table = table_of<int>(middle == 20 ? shape::clusters : shape::even, 600, middle);
    keys.write(table);
    offsets.write({0, middle, 600});
    indexing.replay();
    int i = 0;
    EXPECT_TRUE(same(out.read(), for_queries(queries.read(), [&](int query) {
                       const std::span all(table);
                       return expected_bound(i++ < 500 ? all.first(middle) : all.subspan(middle),
                                             query, false);
                     })));
  }
}

TEST_F(DeviceSearch, AnIndexServesOnlyTheSideThatBuiltIt) {
  const std::vector keys{1, 2, 3};
  const auto on_device = input(keys);
  const auto out = output<int>(3);
  std::vector<int> host_out(3);
  const lw::sorted_index host_index(lw::cpu{}, keys);
  const lw::sorted_index device_index(current_executor(), on_device);
  EXPECT_EQ(
      refusal([&](lw::gpu on) { lw::lower_bound(on, host_index, on_device, out); }),
      "lanewise::lower_bound: table is host memory, expected device, managed or pinned memory");
  EXPECT_EQ(
      refusal([&](lw::gpu) { lw::lower_bound(lw::cpu{}, device_index, keys, host_out); }),
      "lanewise::lower_bound: table is device memory, expected memory that the CPU can reach");
}

// Key i of a table is i / 3, and so is query i.
struct third {
  __host__ __device__ std::uint32_t operator()(std::int64_t i) const {
    return static_cast<std::uint32_t>(i / 3);
  }
};

// Queries spread over a table of `third`, and over nothing else.
struct scattered {
  __host__ __device__ std::uint32_t operator()(std::int64_t i) const {
    return third{}(static_cast<std::int64_t>(beyond_32_bits) - 1 - i * 4'099);
  }
};

// Counts the positions that are `expected(query number)`.
template <class Query>
struct count_right {
  std::int64_t table_size;
  unsigned long long* right;

  __device__ void operator()(std::int64_t i, std::int64_t position) const {
    const std::int64_t expected = min(3 * std::int64_t{Query{}(i)}, table_size);
    // Counting every one would take too long, so all wrong ones and a sample of right ones count.
    if (position != expected) atomicAdd(right, 1ULL << 40);
    if (i % 1'024 == 0) atomicAdd(right, 1ULL);
  }
};

template <class Query, class Table>
void expect_thirds(const Table& table, std::size_t table_size, std::size_t queries) {
  const auto right = in_out<unsigned long long>({0});
  run([&](lw::gpu on) {
    lw::lower_bound(
        on, table, lw::map(Query{}, lw::iota(queries)),
        lw::sink(count_right<Query>{static_cast<std::int64_t>(table_size), right.data()}));
  });
  EXPECT_EQ(right.read()[0], (queries + 1'023) / 1'024);
}

TEST_F(HugeSearch, MoreKeysThan32BitsCount) {
  if (free_bytes() < 16 * beyond_32_bits) GTEST_SKIP() << "too little memory";
  // The longest table of sectors, and a table past that.
  for (const std::size_t size : {(std::size_t{1} << 32) - 1, beyond_32_bits}) {
    const auto table = lw::map(third{}, lw::iota(size));
    expect_thirds<scattered>(table, size, 1'000'000);
    expect_thirds<scattered>(lw::sorted_index(current_executor(), table), size, 1'000'000);
  }
}

TEST_F(HugeSearch, MoreQueriesThan32BitsCount) {
  for (const std::size_t size : {100, 1'000}) {
    expect_thirds<third>(lw::map(third{}, lw::iota(size)), size, beyond_32_bits);
  }
}

}  // namespace
}  // namespace lanewise::test
