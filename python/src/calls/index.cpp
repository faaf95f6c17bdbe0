#include "calls/index.hpp"

#include "calls/expose.hpp"
#include "calls/segments.hpp"
#include "calls/times.hpp"

namespace lanewise::python {

kernels::tables tables_in(call& in, const array& keys, element type, const array& offsets) {
  const segments layout = offsets ? read_segments(in, offsets, keys) : rows_of(keys.shape);
  return {in.input(keys, type), layout, offsets || keys.ndim() > 1};
}

any_index::any_index(nb::handle given_keys, nb::handle given_offsets, nb::handle place) {
  call in;
  if (!place.is_none())
    in.run_at(library_named(nb::str(place[0]).c_str()), nb::cast<int>(place[1]));
  keys = in.read("keys", given_keys);
  keys.require_key();
  keys.require_ndim(1, most_axes);
  if (keys.type.kind == element::time) keys = in_even_unit(in, keys);
  const array offsets = in.read_optional_indices("offsets", given_offsets);
  is_ragged = static_cast<bool>(offsets);
  in.start();
  in.refuse_capture("building an index waits for the GPU");

  tables = tables_in(in, keys, widened(keys.type.kind), offsets);
  has_nat = keys.type.kind == element::time && holds_nat(tables.keys);
  auto built = in.run([&](const auto& on) { return kernels::build_index(on, tables); });
  queue_ = in.queue();
  index_ = std::move(built.index);
  bytes = built.bytes;

  tables.index = index_.get();
  tables.keys.data = keys.data = nullptr;
  tables.layout.offsets = nullptr;
  keys.source.reset();
  keys.owner.reset();
  if (keys.type.kind != element::time) keys.type = tables.keys.type;
  keys.home = &in.home();
  keys.device = in.device();
  keys.is_literal = false;
}

// A framework hands freed memory straight to later work on the stream that allocated it.
any_index::~any_index() {
  if (!has_left_its_stream_) return;
  const without_gil released;
  queue_->wait_for_all_streams();
}

void any_index::note_use(const call& in) const {
  if (queue_ && in.queue()->stream() != queue_->stream()) has_left_its_stream_ = true;
}

nb::object any_index::arguments() const {
  call in;
  in.include(keys);
  in.start();
  const items room = in.scratch(tables.keys.type, tables.keys.count);
  const auto plain = in.run([&](const auto& on) { return kernels::read_index(on, tables, room); });
  if (keys.type.kind == element::time) {
    kernels::convert(cpu{1}, room, {room.data, room.count, element::time});
  }
  const auto download = [&](const void* from, const dtype& type, const axes& shape) {
    const array copy = new_array(numpy_library(), type, shape, host);
    in.transfer(from, copy.data, copy.size() * type.bytes);
    return copy.source;
  };
  const axes offset_count{static_cast<int64_t>(plain.layout.count) + 1};
  return nb::make_tuple(
      download(room.data, keys.type, keys.shape),
      is_ragged ? download(plain.layout.offsets, element::int64, offset_count) : nb::none(),
      nb::make_tuple(keys.home->name(), keys.device));
}

void expose_index(nb::module_& module) {
  const auto construct = [](any_index* self, nb::handle keys, nb::handle offsets,
                            nb::handle place) {
    try {
      new (self) any_index(keys, offsets, place);
    } catch (...) {
      raise_from_call("SortedIndex");
    }
  };
  nb::class_<any_index>(module, "Index")
      .def("__init__", construct, nb::arg().none(), nb::arg().none(), nb::arg().none())
      .def("_arguments", &any_index::arguments)
      .def("_summary", [](const any_index& self) {
        return nb::make_tuple(self.keys.size(), self.tables.layout.count, self.bytes,
                              self.keys.type.name().c_str(), self.keys.device);
      });
}

}  // namespace lanewise::python
