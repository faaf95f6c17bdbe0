#include "calls/groups.hpp"

#include <optional>

#include "calls/label_numbers.hpp"
#include "calls/segments.hpp"
#include "kernels/partition.hpp"
#include "kernels/permute.hpp"
#include "kernels/sort.hpp"

namespace lanewise::python {
namespace {

// The last table is empty, and takes the queries whose group has no row.
struct grouping {
  items rows;
  items offsets;
  items ids;  // of the queries
};

// The number of buckets, if the labels can serve as those. They are on the host.
std::optional<size_t> bucket_count(items labels) {
  const auto largest_in = [](auto all) {
    std::remove_const_t<typename decltype(all)::element_type> largest = 0;
    for (const auto label : all) largest = std::max(largest, label);
    return size_t{largest};
  };
  const size_t largest = labels.type == element::int32 ? largest_in(labels.as<const uint32_t>())
                                                       : largest_in(labels.as<const uint64_t>());
  if (largest > std::min<size_t>(labels.count + 1024, INT32_MAX - 1)) return {};
  return largest + 1;
}

grouping by_partition(call& in, items labels, size_t buckets, items sought) {
  const grouping made{in.scratch(element::int64, labels.count),
                      in.scratch(element::int64, buckets + 2),
                      in.scratch(element::int64, sought.count)};
  in.run([&](const auto& on) {
    kernels::partition_by(on, labels, made.rows, made.offsets);
    kernels::clamp_ids(on, sought, buckets, made.ids);
  });
  return made;
}

// Once the labels are sorted, table i is the group that starts at position i, and is empty if none
// does. So the host need not learn how many groups there are, and never waits for the GPU.
grouping by_sort(call& in, const array& table_groups, const array& query_groups) {
  const items labels = in.input(table_groups, key_type(table_groups, query_groups, true));
  const items sought = query_items(in, query_groups, labels.type);
  const size_t count = labels.count;
  const kernels::tables sorted{in.scratch(labels.type, count), {1, count}};
  const items firsts = in.scratch(element::int64, sought.count);
  const grouping made{count_up(in, count), in.scratch(element::int64, count + 2),
                      in.scratch(element::int64, sought.count)};
  const items rows{made.rows.data, count, element::uint64};
  in.run([&](const auto& on) {
    kernels::sort_by_key(on, labels, rows, sorted.layout, {}, sorted.keys, rows);
    kernels::count_from(on, 0, made.offsets.part(0, 1));
    kernels::bounds(on, sorted, {sorted.keys, count}, true, {}, made.offsets.part(1, count));
    kernels::count_from(on, static_cast<int64_t>(count), made.offsets.part(count + 1, 1));
    kernels::asof(on, sorted, {sought, sought.count}, {direction::forward, 0}, firsts);
    kernels::clamp_ids(on, firsts, count, made.ids);
  });
  return made;
}

grouping by_hash(call& in, const array& table_groups, const array& query_groups) {
  const auto bits_of = [&](const array& groups) {
    const bool is_wide = groups.type.bytes == 8;
    return in.input(groups, is_wide ? groups.type.kind : element::int64).as<const uint64_t>();
  };
  const auto labels = bits_of(table_groups);
  const auto sought = bits_of(query_groups);
  // A negative label has the bits of a large uint64, which is another group.
  const bool signs_differ =
      (table_groups.type.kind == element::uint64) != (query_groups.type.kind == element::uint64);
  const items buckets = in.scratch(element::int64, labels.size());
  const items ids = in.scratch(element::int64, sought.size());
  const size_t count = in.run([&](const auto& /*on*/) {
    label_numbers numbers;
    std::ranges::transform(labels, buckets.as<int64_t>().begin(),
                           [&](uint64_t label) { return numbers.find_or_add(label); });
    std::ranges::transform(sought, ids.as<int64_t>().begin(), [&](uint64_t label) {
      return signs_differ && label >> 63 != 0 ? label_numbers::unknown : numbers.find(label);
    });
    return numbers.count();
  });
  return by_partition(in, buckets, count, ids);
}

grouping find_groups(call& in, const array& table_groups, const array& query_groups) {
  if (in.device() != host) return by_sort(in, table_groups, query_groups);
  const items labels = in.input_indices(table_groups);
  const auto buckets = in.run([&](const auto& /*on*/) { return bucket_count(labels); });
  if (!buckets) return by_hash(in, table_groups, query_groups);
  return by_partition(in, labels, *buckets, in.input_indices(query_groups));
}

void check_groups_sorted(call& in, const grouped_table& table) {
  in.run([&](const auto& on) {
    const size_t position = kernels::first_falling_key(on, table.tables);
    if (position >= table.rows.count) return;
    const auto row = [&](size_t at) { return kernels::fetch(on, table.rows.part(at, 1).data); };
    wrong_value("table is not sorted within its groups: the key in row ", row(position),
                " is below that in row ", row(position - 1));
  });
}

}  // namespace

grouped_table group(call& in, const array& keys, const array& table_groups, const array& queries,
                    const array& query_groups) {
  keys.require_ndim(1, 1);
  table_groups.require_shape(keys.shape);
  const axes shape = broadcast(queries.shape, query_groups.shape, queries.name, query_groups.name);
  const auto [rows, offsets, ids] = find_groups(in, table_groups, query_groups.broadcast_to(shape));

  const items given = in.input(keys, key_type(keys, queries, false));
  const items gathered = in.scratch(given.type, given.count);
  const items words{given.data, given.count, word_of(bytes_of(given.type))};
  const grouped_table made{
      {gathered, {offsets.count - 1, given.count, offsets.as<const int64_t>().data()}, true},
      {{query_items(in, queries.broadcast_to(shape), given.type), 0, ids}, shape},
      rows};
  in.run([&](const auto& on) { kernels::gather(on, words, 1, made.rows, {}, gathered); });
  if (in.checks()) check_groups_sorted(in, made);
  return made;
}

}  // namespace lanewise::python
