#include "arrays/numpy.hpp"
#include "arrays/options.hpp"
#include "arrays/overlap.hpp"
#include "calls/expose.hpp"
#include "calls/rows.hpp"
#include "kernels/checks.hpp"
#include "kernels/copy.hpp"

namespace lanewise::python {
namespace {

// Runs work that checks indices. Python's name for one that is out of range is IndexError.
template <class Work>
void run_on_indices(call& in, const Work& work) {
  try {
    in.run(work);
  } catch (const std::invalid_argument& error) {
    throw std::out_of_range(error.what());
  }
}

items checked_indices(call& in, const array& given, const array& target, bool checks) {
  const items indices = in.input_indices(given);
  if (checks) {
    run_on_indices(in, [&](const auto& on) {
      kernels::check_indices(on, "indices", indices, target.shape[0]);
    });
  }
  return indices;
}

// One item of `type`, repeated to fill the widest word.
item_bits read_fill(nb::handle value, const dtype& type) {
  if (bytes_of(widest_word(type.bytes)) != type.bytes) {
    wrong_type("fill cannot be used with dtype ", type.name(), ", expected 1, 2, 4, 8 or 16 bytes");
  }
  const array fill = read_as("fill", value, type);
  fill.require_ndim(0, 0);
  item_bits bits{};
  if (fill.type.kind == type.kind) {
    std::copy_n(fill.data, type.bytes, bits.bytes);
  } else {
    kernels::convert(cpu{}, {fill.data, 1, fill.type.kind}, {&bits, 1, type.kind});
  }
  for (size_t i = type.bytes; i < sizeof(bits); ++i) bits.bytes[i] = bits.bytes[i - type.bytes];
  return bits;
}

nb::object gather(nb::handle a, nb::handle given_indices, nb::handle fill, nb::handle given_out,
                  nb::handle check) {
  call in(read_flag("check", check));
  const array source = in.read("a", a);
  const array indices = in.read_indices("indices", given_indices);
  const array out = in.read_out(given_out);
  source.require_ndim(1, most_axes);
  require_apart(out, source, indices);
  const item_bits filler = fill.is_none() ? item_bits{} : read_fill(fill, source.type);
  in.start();

  const array result = in.result(out, source.type, indices.shape + source.shape.from(1));
  const items from = checked_indices(in, indices, source, fill.is_none() && in.checks());
  word_rows(in, source, 1, result).gather(in, from, filler);
  return out ? in.finish(result) : scalar_if_0d(in.finish(result));
}

// `values` in the type of `out`, and with a row for each index.
array values_for(call& in, array values, const array& out, const axes& shape) {
  if (values.type != out.type && values.home == &numpy_library()) {
    values = read_as("values", values.source, out.type);
    if (values.type != out.type) {
      values = dense_array("values", in.input(values, out.type.kind).data, out.type, values.shape,
                           in.device());
    }
  }
  values.require_type(out.type);
  if (values.shape == shape) return values;
  if (broadcast(values.shape, shape, "values", "the indexed rows of out") != shape) {
    values.require_shape(shape);
  }
  return values.broadcast_to(shape);
}

nb::object scatter(nb::handle given_out, nb::handle given_indices, nb::handle given_values,
                   nb::handle check) {
  call in(read_flag("check", check));
  if (given_out.is_none()) wrong_type("out is None, expected an array");
  const array out = in.read_out(given_out);
  const array indices = in.read_indices("indices", given_indices);
  const array given = in.read("values", given_values);
  out.require_ndim(1, most_axes);
  require_apart(out, indices, given);
  in.start();

  const array values = values_for(in, given, out, indices.shape + out.shape.from(1));
  const bool moves_nothing = values.size() == 0 || out.size() == 0;
  const items to =
      checked_indices(in, indices, out, moves_nothing ? in.checks() : in.checks_on_gpu());
  if (moves_nothing) return in.finish(out);
  const word_rows rows(in, values, indices.ndim(), out);
  const items owners = rows.width == 1 ? items() : in.scratch(element::int64, out.shape[0]);
  run_on_indices(in, [&](const auto& on) {
    // Where a copy stands in for `out`, it starts with the rows that are to be left alone.
    if (rows.to.data != out.data)
      kernels::copy(on, out.memory(), rows.to.data, kernels::toward::dense);
    kernels::scatter(on, rows.from, rows.width, to, owners, rows.to);
  });
  return in.finish(out);
}

}  // namespace

void expose_permute(nb::module_& module) {
  expose(module, "gather", gather);
  expose(module, "scatter", scatter);
}

}  // namespace lanewise::python
