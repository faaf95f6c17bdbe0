#include "kernels/partition.hpp"

#include "arrays/options.hpp"
#include "arrays/overlap.hpp"
#include "calls/expose.hpp"
#include "calls/rows.hpp"
#include "calls/segments.hpp"

namespace lanewise::python {
namespace {

// The arguments of a split by a mask. As in `a[mask]`, the mask covers the first axes of `a`.
struct masked_items {
  masked_items(call& in, nb::handle a, nb::handle given_mask, nb::handle given_out)
      : source(in.read("a", a)),
        mask(in.read_keys("mask", given_mask)),
        out(in.read_out(given_out)) {
    if (mask.is_literal && mask.size() == 0) mask.type = element::boolean;
    mask.require_type(element::boolean);
    mask.require_shape(
        source.shape.before(std::clamp(mask.ndim(), std::min(source.ndim(), 1), source.ndim())));
    require_apart_or_same(out, source);
    require_apart_or_same(out, mask);
    in.start();
    flags = in.input(mask, element::boolean);
  }

  [[nodiscard]] axes shape_of(size_t count) const {
    return axes{static_cast<int64_t>(count)} + source.shape.from(mask.ndim());
  }

  // Calls `split(executor, words, out)`. Items of several words follow their positions.
  template <class Split>
  void move(call& in, const array& target, const Split& split) const {
    word_rows rows(in, source, mask.ndim(), target);
    if (rows.width == 1) return in.run([&](const auto& on) { split(on, rows.from, rows.to); });
    rows.separate(in);
    const items positions{count_up(in, flags.count).data, flags.count, element::uint64};
    const items order = in.scratch(element::int64, target.shape[0]);
    in.run([&](const auto& on) { split(on, positions, order); });
    rows.gather(in, order);
  }

  array source;
  array mask;
  array out;
  items flags;
};

nb::object stable_partition(nb::handle a, nb::handle mask, nb::handle out) {
  call in;
  const masked_items given(in, a, mask, out);
  const array result = in.result(given.out, given.source.type, given.shape_of(given.flags.count));
  const array count = in.result({}, element::int64, {});
  const items total = in.output(count, element::int64);
  given.move(in, result, [&](const auto& on, items from, items to) {
    kernels::stable_partition(on, from, given.flags, to, total);
  });
  return nb::make_tuple(in.finish(result), in.finish(count));
}

nb::object select(nb::handle a, nb::handle mask, nb::handle out) {
  call in;
  const masked_items given(in, a, mask, out);
  in.refuse_capture("the result's length depends on the mask");
  const size_t count =
      in.run([&](const auto& on) { return kernels::count_selected(on, given.flags); });
  array front = given.out;
  if (front && front.ndim() != 0) front.shape[0] = std::min<int64_t>(front.shape[0], count);
  const array result = in.result(front, given.source.type, given.shape_of(count));
  given.move(in, result, [&](const auto& on, items from, items to) {
    // In place, the library takes only the whole array as its output.
    if (to.data == from.data || to.data == given.flags.data) to.count = from.count;
    kernels::select(on, from, given.flags, to);
  });
  const nb::object finished = in.finish(result);
  return front ? finished[nb::slice(count)] : finished;
}

nb::object partition_by(nb::handle given_buckets, nb::handle given_k, nb::handle check) {
  call in(read_flag("check", check));
  const array buckets = in.read_indices("buckets", given_buckets);
  buckets.require_ndim(1, 1);
  const int64_t k = read_integer("k", given_k);
  if (k < 0 || k > int64_t{1} << 32) wrong_value("k is ", k, ", expected 0 to 2^32");
  in.start();

  const items of = in.input_indices(buckets);
  const array order = in.result({}, element::int64, buckets.shape);
  const array offsets = in.result({}, element::int64, {k + 1});
  const items positions = in.output(order, element::int64);
  const items starts = in.output(offsets, element::int64);
  const bool checks = in.checks_on_gpu();
  in.run([&](const auto& on) {
    if (checks) kernels::check_indices(on, "buckets", of, k);
    kernels::partition_by(on, of, positions, starts);
  });
  return nb::make_tuple(in.finish(order), in.finish(offsets));
}

}  // namespace

void expose_partition(nb::module_& module) {
  expose(module, "stable_partition", stable_partition);
  expose(module, "select", select);
  expose(module, "partition_by", partition_by);
}

}  // namespace lanewise::python
