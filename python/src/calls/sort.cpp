#include "kernels/sort.hpp"

#include "arrays/options.hpp"
#include "arrays/overlap.hpp"
#include "calls/expose.hpp"
#include "calls/rows.hpp"
#include "calls/segments.hpp"

namespace lanewise::python {
namespace {

// How the arrays of one sort divide into segments. The kernels see the sorted axis last.
class sort_plan {
 public:
  sort_plan(call& in, const array& keys, nb::handle axis, const array& offsets,
            nb::handle descending)
      : options{read_flag("descending", descending)}, in_(in), is_flat_(axis.is_none()) {
    keys.require_key();
    const auto size = static_cast<int64_t>(keys.size());
    shape = is_flat_ ? axes{size} : keys.shape;
    // As in PyTorch, a scalar sorts along its one item.
    axis_ = is_flat_ ? 0 : read_axis(axis, std::max(keys.ndim(), 1));
    is_last_ = is_flat_ || axis_ + 1 >= keys.ndim();
    // NaT is the least int64, so descending it comes last as it is.
    key_type_ = keys.type.kind == element::time && options.descending ? element::time
                                                                      : widened(keys.type.kind);
    if (offsets) {
      layout = read_segments(in, offsets, keys);
    } else if (size != 0) {
      layout.length = shape.size() == 0 ? 1 : shape[axis_];
      layout.count = size / layout.length;
    }
  }

  [[nodiscard]] array along(const array& given) const {
    return is_last_ ? given : given.with_last_axis(axis_);
  }

  [[nodiscard]] items keys_in(const array& keys) const {
    return as_keys(in_.input(along(keys), key_type_));
  }

  [[nodiscard]] items keys_out(const array& sorted) const {
    return as_keys(in_.output(along(sorted), key_type_));
  }

  // The int64 positions that sort the keys, counted over all of them as the kernels see them.
  [[nodiscard]] items order_of(items keys) const {
    const items order = in_.scratch(element::int64, keys.count);
    in_.run([&](const auto& on) {
      kernels::argsort(on, keys, layout, {options.descending, true}, order);
    });
    return order;
  }

  [[nodiscard]] word_rows rows(const array& source, const array& target) const {
    return {in_, along(source), source.ndim(), along(target)};
  }

  [[nodiscard]] bool is_last() const { return is_last_; }

  sort_options options;
  axes shape;  // of the results
  segments layout;

 private:
  static items as_keys(items keys) { return {keys.data, keys.count, widened(keys.type)}; }

  call& in_;
  bool is_flat_;
  bool is_last_;
  int axis_;
  element key_type_;
};

nb::object sort(nb::handle a, nb::handle axis, nb::handle given_offsets, nb::handle descending,
                nb::handle given_out, nb::handle check) {
  call in(read_flag("check", check));
  const array keys = in.read("a", a);
  const array offsets = in.read_optional_indices("offsets", given_offsets);
  const array out = in.read_out(given_out);
  require_apart_or_same(out, keys);
  require_apart(out, offsets);
  in.start();

  const sort_plan plan(in, keys, axis, offsets, descending);
  const array sorted = in.result(out, keys.type, plan.shape);
  const items from = plan.keys_in(keys);
  const items to = plan.keys_out(sorted);
  in.run([&](const auto& on) { kernels::sort(on, from, plan.layout, plan.options, to); });
  return in.finish(sorted);
}

nb::object argsort(nb::handle a, nb::handle axis, nb::handle given_offsets, nb::handle descending,
                   nb::handle global_positions, nb::handle index_dtype, nb::handle given_out,
                   nb::handle check) {
  call in(read_flag("check", check));
  const bool is_global = read_flag("global_positions", global_positions);
  const array keys = in.read_keys("a", a);
  const array offsets = in.read_optional_indices("offsets", given_offsets);
  const array out = in.read_out(given_out);
  require_apart(out, keys, offsets);
  in.start();

  const sort_plan plan(in, keys, axis, offsets, descending);
  const size_t places = is_global ? keys.size() : plan.layout.length;
  const element type = read_index_type(index_dtype, out, std::max<size_t>(places, 1) - 1);
  const array order = in.result(out, type, plan.shape);
  const items from = plan.keys_in(keys);
  if (is_global && !plan.is_last()) {
    // Positions count in the array as given, not as the kernels see it.
    array own =
        dense_array("", count_up(in, from.count).data, element::int64, keys.shape, in.device());
    own = dense_array("", in.input(own, type).data, type, keys.shape, in.device());
    plan.rows(own, order).gather(in, plan.order_of(from));
  } else {
    const items to = in.output(plan.along(order), type);
    in.run([&](const auto& on) {
      kernels::argsort(on, from, plan.layout, {plan.options.descending, is_global}, to);
    });
  }
  return in.finish(order);
}

// The keys and then the values, and beside each its `out`.
struct columns {
  std::vector<array> inputs;
  std::vector<array> outs;

  columns(call& in, const nb::tuple& given, nb::handle given_out) {
    const bool has_outs = !given_out.is_none();
    if (has_outs && (!nb::isinstance<nb::tuple>(given_out) || nb::len(given_out) != given.size())) {
      wrong_type("out is not a tuple of ", given.size(), " arrays, one for each result");
    }
    inputs.reserve(given.size());
    outs.reserve(given.size());
    for (size_t i = 0; i < given.size(); ++i) {
      inputs.push_back(in.read(i == 0 ? "keys" : "values", given[i]));
      inputs[i].require_shape(inputs[0].shape);
      outs.push_back(has_outs ? in.read_out(given_out[i]) : array());
    }
    for (size_t i = 0; i < outs.size(); ++i) {
      require_apart_or_same(outs[i], inputs[i]);
      for (size_t other = 0; other < outs.size(); ++other) {
        if (other != i) require_apart(outs[i], inputs[other], outs[other]);
      }
    }
  }
};

nb::object sort_by_key(nb::tuple given, nb::handle axis, nb::handle given_offsets,
                       nb::handle descending, nb::handle given_out, nb::handle check) {
  call in(read_flag("check", check));
  auto [inputs, results] = columns(in, given, given_out);
  const array offsets = in.read_optional_indices("offsets", given_offsets);
  for (const array& out : results) require_apart(out, offsets);
  in.start();

  const sort_plan plan(in, inputs[0], axis, offsets, descending);
  for (size_t i = 0; i < inputs.size(); ++i) {
    results[i] = in.result(results[i], inputs[i].type, plan.shape);
  }
  const items keys = plan.keys_in(inputs[0]);
  if (inputs.size() == 2 && (inputs[1].type.bytes == 4 || inputs[1].type.bytes == 8)) {
    const items keys_out = plan.keys_out(results[0]);
    const word_rows values = plan.rows(inputs[1], results[1]);
    in.run([&](const auto& on) {
      kernels::sort_by_key(on, keys, values.from, plan.layout, plan.options, keys_out, values.to);
    });
  } else {
    const items order = plan.order_of(keys);
    // All memory is taken before the first write, so that running out parts no key from its value.
    std::vector<word_rows> moves;
    for (size_t i = 0; i < inputs.size(); ++i) {
      moves.emplace_back(plan.rows(inputs[i], results[i])).separate(in);
    }
    for (const word_rows& move : moves) move.gather(in, order);
  }
  nb::list finished;
  for (const array& result : results) finished.append(in.finish(result));
  return nb::tuple(finished);
}

}  // namespace

void expose_sort(nb::module_& module) {
  expose(module, "sort", sort);
  expose(module, "argsort", argsort);
  expose(module, "sort_by_key", sort_by_key);
}

}  // namespace lanewise::python
