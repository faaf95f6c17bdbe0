#include "arrays/numpy.hpp"
#include "arrays/options.hpp"
#include "arrays/overlap.hpp"
#include "calls/expose.hpp"
#include "calls/operation.hpp"
#include "kernels/copy.hpp"

namespace lanewise::python {
namespace {

axes shape_of_product(const pair_operation& operation) {
  return {static_cast<int64_t>(operation.a.size()), static_cast<int64_t>(operation.b.size())};
}

nb::object outer(nb::handle a, nb::handle b, nb::handle op, nb::handle given_out) {
  call in;
  const pair_operation operation(in, a, b, op, true);
  const array out = in.read_out(given_out);
  require_apart(out, operation.a, operation.b);
  in.start();

  const array result = in.result(out, operation.result_type, shape_of_product(operation));
  const kernels::product pairs = operation.product(in);
  const items terms = in.output(result, operation.result_type);
  in.run([&](const auto& on) { kernels::outer(on, pairs, terms); });
  return in.finish(result);
}

enum class reduction : std::uint8_t { sum, min, max, argmin, argmax };

element type_of_reduced(reduction how, element terms) {
  if (how >= reduction::argmin) return element::int64;
  if (how != reduction::sum || is_float(terms)) return terms;
  return is_integer(terms) && is_unsigned(terms) ? element::uint64 : element::int64;
}

nb::object outer_reduce(nb::handle a, nb::handle b, nb::handle op, nb::handle reduce,
                        nb::handle given_axis, nb::handle given_out) {
  call in;
  const auto how =
      read_choice<reduction>("reduce", reduce, {"sum", "min", "max", "argmin", "argmax"});
  const pair_operation operation(in, a, b, op, how < reduction::argmin);
  const bool is_whole = given_axis.is_none();
  const int axis = is_whole ? 1 : read_axis(given_axis, 2);
  const axes shape = shape_of_product(operation);
  const size_t terms = is_whole ? shape.product() : shape[axis];
  if (terms == 0 && how != reduction::sum) {
    wrong_value(shape[axis] == 0 && axis == 1 ? "b" : "a", " is empty, and so has no ",
                to_text(reduce));
  }
  const array out = in.read_out(given_out);
  require_apart(out, operation.a, operation.b);
  in.start();

  const element type = type_of_reduced(how, operation.result_type);
  const array result = in.result(out, type, is_whole ? axes() : axes{shape[1 - axis]});
  kernels::product pairs = operation.ordered_product(in);
  if (axis == 0) pairs = pairs.transposed();
  kernels::reduced results{in.output(result, widened(type)), is_whole};
  if (how == reduction::max || how == reduction::argmax) pairs.flip ^= operation.reversal();
  if (how == reduction::max) results.flip = operation.reversal();
  if (how < reduction::argmin)
    results.bias = operation.bias() * (how == reduction::sum ? terms : 1);
  in.run([&](const auto& on) {
    if (how == reduction::sum) return kernels::outer_sum(on, pairs, results);
    if (how < reduction::argmin) return kernels::outer_min(on, pairs, results);
    kernels::outer_argmin(on, pairs, results);
  });
  return out ? in.finish(result) : scalar_if_0d(in.finish(result));
}

nb::object outer_select(nb::handle a, nb::handle b, nb::handle op, nb::handle compare,
                        nb::handle threshold) {
  call in;
  const pair_operation operation(in, a, b, op, false);
  const kernels::term_range range = read_comparison(operation, compare, threshold);
  in.start();
  in.refuse_capture("the result's length depends on the values");

  // Where few pairs pass, as is usual, the pass that counts them has room to keep them all.
  const kernels::product pairs = operation.ordered_product(in);
  const size_t all = shape_of_product(operation).product();
  const size_t room =
      std::min(all, std::clamp<size_t>(all / 256, size_t{1} << 16, size_t{1} << 23));
  const items first_pass = in.scratch(element::int64, 2 * room + 1);
  const items total = first_pass.part(2 * room, 1);
  const int64_t count = in.run([&](const auto& on) {
    kernels::outer_select(on, pairs, range, first_pass.part(0, room), first_pass.part(room, room),
                          total);
    return kernels::fetch(on, total.data);
  });

  const array i = in.result({}, element::int64, {count});
  const array j = in.result({}, element::int64, {count});
  const items rows = in.output(i, element::int64);
  const items columns = in.output(j, element::int64);
  in.run([&](const auto& on) {
    if (rows.count > room) return kernels::outer_select(on, pairs, range, rows, columns, total);
    kernels::convert(on, first_pass.part(0, count), rows);
    kernels::convert(on, first_pass.part(room, count), columns);
  });
  return nb::make_tuple(in.finish(i), in.finish(j));
}

}  // namespace

void expose_outer(nb::module_& module) {
  expose(module, "outer", outer);
  expose(module, "outer_reduce", outer_reduce);
  expose(module, "outer_select", outer_select);
}

}  // namespace lanewise::python
