#include "arrays/numpy.hpp"
#include "arrays/options.hpp"
#include "arrays/overlap.hpp"
#include "calls/expose.hpp"
#include "calls/operation.hpp"
#include "kernels/permute.hpp"

namespace lanewise::python {
namespace {

enum class reduction : std::uint8_t { sum, min, max, argmin, argmax };

element type_of_reduced(reduction how, element terms) {
  if (how >= reduction::argmin) return element::int64;
  if (how != reduction::sum || is_float(terms)) return terms;
  return is_integer(terms) && is_unsigned(terms) ? element::uint64 : element::int64;
}

// The least of the rows' minima, or where that lies. Going by rows spares the build two more
// kernels for each operation.
void least_of_all(call& in, const kernels::product& pairs, bool locates,
                  const kernels::reduced& result) {
  const element term =
      pairs.operation == kernels::primitive::hamming ? element::uint32 : widened(pairs.type);
  const items room = in.scratch(element::int64, 3 + pairs.a.count);
  const items minima{room.part(3, 0).data, pairs.a.count, term};
  // The lesser of each and the first is least where they are.
  const kernels::product among_rows{minima.part(0, 1), minima, term, kernels::primitive::minimum};
  const items words{pairs.a.data, pairs.a.count, word_of(bytes_of(pairs.a.type))};
  kernels::product best_row = pairs;
  best_row.a = {room.part(2, 1).data, 1, pairs.a.type};
  in.run([&](const auto& on) {
    kernels::row_minima(on, pairs, {minima});
    if (!locates) return kernels::row_minima(on, among_rows, result);
    kernels::row_argmins(on, among_rows, room.part(0, 1));
    kernels::gather(on, words, 1, room.part(0, 1), {}, best_row.a);
    kernels::row_argmins(on, best_row, room.part(1, 1));
    kernels::flatten_place(on, room, pairs.b.count, result.out);
  });
}

nb::object outer_reduce(nb::handle a, nb::handle b, nb::handle op, nb::handle reduce,
                        nb::handle given_axis, nb::handle given_out) {
  call in;
  const auto how =
      read_choice<reduction>("reduce", reduce, {"sum", "min", "max", "argmin", "argmax"});
  const pair_operation operation(in, a, b, op, how < reduction::argmin);
  const bool is_whole = given_axis.is_none();
  const int axis = is_whole ? 1 : read_axis(given_axis, 2);
  const axes shape = operation.shape();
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
  kernels::reduced results{in.output(result, widened(type))};
  if (how == reduction::max || how == reduction::argmax) pairs.flip ^= operation.reversal();
  if (how == reduction::max) results.flip = operation.reversal();
  if (how < reduction::argmin)
    results.bias = operation.bias() * (how == reduction::sum ? terms : 1);
  if (is_whole && how != reduction::sum) {
    least_of_all(in, pairs, how >= reduction::argmin, results);
  } else {
    in.run([&](const auto& on) {
      if (is_whole) return kernels::total_sum(on, pairs, results);
      if (how == reduction::sum) return kernels::row_sums(on, pairs, results);
      if (how < reduction::argmin) return kernels::row_minima(on, pairs, results);
      kernels::row_argmins(on, pairs, results.out);
    });
  }
  return out ? in.finish(result) : scalar_if_0d(in.finish(result));
}

}  // namespace

void expose_outer_reduce(nb::module_& module) { expose(module, "outer_reduce", outer_reduce); }

}  // namespace lanewise::python
