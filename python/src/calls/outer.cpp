#include "arrays/options.hpp"
#include "arrays/overlap.hpp"
#include "calls/expose.hpp"
#include "calls/operation.hpp"
#include "kernels/copy.hpp"

namespace lanewise::python {
namespace {

nb::object outer(nb::handle a, nb::handle b, nb::handle op, nb::handle given_out) {
  call in;
  const pair_operation operation(in, a, b, op, true);
  const array out = in.read_out(given_out);
  require_apart(out, operation.a, operation.b);
  in.start();

  const array result = in.result(out, operation.result_type, operation.shape());
  const kernels::product pairs = operation.product(in);
  const items terms = in.output(result, operation.result_type);
  in.run([&](const auto& on) { kernels::outer(on, pairs, terms); });
  return in.finish(result);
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
  const size_t all = operation.shape().product();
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
  expose(module, "outer_select", outer_select);
}

}  // namespace lanewise::python
