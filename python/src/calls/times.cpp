#include "calls/times.hpp"

#include <cstring>

namespace lanewise::python {

array in_even_unit(call& in, const array& times) {
  return in.read_keys(times.name, helper("lanewise._times", "in_even_unit")(times.owner));
}

bool align_times(call& in, table_argument& table, array& queries, bool measures) {
  const bool are_times = table.keys.type.kind == element::time;
  if (are_times != (queries.type.kind == element::time)) {
    wrong_type(queries.name, " has dtype ", queries.type.name(), " and ", table.keys.name, " ",
               table.keys.type.name(), ", expected times on both sides or on neither");
  }
  if (!are_times) return false;
  if (table.index != nullptr) {
    const nb::object fitted =
        helper("lanewise._times", "exactly_in")(queries.owner, table.keys.type.numpy);
    if (!fitted.is_none()) {
      queries = in.read_keys(queries.name, fitted);
      return true;
    }
    table.drop_index(in);
  }
  const nb::object both =
      helper("lanewise._times", "in_one_unit")(table.keys.owner, queries.owner, measures);
  table.keys = in.read_keys(table.keys.name, both[0]);
  queries = in.read_keys(queries.name, both[1]);
  return true;
}

bool read_as_stored(table_argument& table, array& queries) {
  array& keys = table.keys;
  if (table.index != nullptr || table.offsets || keys.ndim() != 1 || keys.size() == 0) return false;
  int64_t last = 0;
  std::memcpy(&last, keys.data + (keys.shape[0] - 1) * keys.strides[0], sizeof(last));
  if (last == stored_nat) return false;
  keys.type = queries.type = element::int64;
  return true;
}

distance read_time_tolerance(nb::handle value, const dtype& unit) {
  return nb::cast<uint64_t>(helper("lanewise._times", "tolerance_in")(value, unit.numpy));
}

void unmatch_nat(call& in, const kernels::tables& tables, bool keys_hold_nat,
                 const kernels::queries& sought, const asof_options& options, items positions) {
  const auto find = [&](const kernels::queries& queries, const asof_options& how) {
    const items found = in.scratch(element::int64, positions.count);
    in.run([&](const auto& on) { kernels::asof(on, tables, queries, how, found); });
    return found.as<const int64_t>();
  };
  if (keys_hold_nat && options.direction != direction::backward) {
    // Looking ahead, a query may have met its table's first NaT. Only what lies behind is left
    // then.
    kernels::queries nats = sought;
    nats.values = in.scratch(element::int64, positions.count);
    std::ranges::fill(nats.values.as<int64_t>(), nat);
    const auto first_nats = find(nats, {direction::forward, {}, true, options.global_positions});
    asof_options backward = options;
    backward.direction = direction::backward;
    const auto behind = options.direction == direction::nearest ? find(sought, backward)
                                                                : std::span<const int64_t>();
    for (size_t i = 0; i < positions.count; ++i) {
      int64_t& position = positions.as<int64_t>()[i];
      if (position == first_nats[i]) position = behind.empty() ? -1 : behind[i];
    }
  }
  set_where(sought.values, nat, positions.as<int64_t>(), int64_t{-1});
}

}  // namespace lanewise::python
