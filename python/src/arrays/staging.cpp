// The parts of a call that move arrays into the kernels' form, and results out of it.
#include <cstring>

#include "arrays/call.hpp"
#include "kernels/copy.hpp"
#include "lanewise/cpu/scratch.hpp"

namespace lanewise::python {
namespace {

// Never 0, so that even an empty array has an address.
size_t checked_bytes(size_t count, size_t item_bytes) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, item_bytes, &bytes) || bytes >> 56 != 0) throw std::bad_alloc();
  return std::max<size_t>(bytes, 1);
}

}  // namespace

block call::allocate(size_t count, size_t item_bytes) {
  const size_t bytes = checked_bytes(count, item_bytes);
  if (queue_) return queue_->allocate(bytes);
  return {detail::allocate_host(bytes, 1, 1), detail::free_host};
}

void* call::hold(size_t count, size_t item_bytes) {
  return scratch_.emplace_back(allocate(count, item_bytes)).get();
}

items call::scratch(element type, size_t count) {
  return {hold(count, bytes_of(type)), count, type};
}

items call::copy_of(items original) {
  const items copy = scratch(original.type, original.count);
  const strided bytes{static_cast<char*>(original.data), original.bytes(), {}, {}};
  if (copy.count == 0) return copy;
  run([&](const auto& on) { kernels::copy(on, bytes, copy.data, kernels::toward::dense); });
  return copy;
}

void call::transfer(const void* from, void* to, size_t bytes) const {
  if (bytes == 0) return;
  const without_gil released;
  if (queue_) return queue_->transfer(from, to, bytes);
  std::memcpy(to, from, bytes);
}

array call::uploaded(const array& literal) {
  refuse_capture(join(literal.name, " is a list or a scalar that needs copying to the GPU"));
  const auto [first, last] = literal.extent();
  auto* copy = static_cast<char*>(hold(last - first, 1));
  transfer(first, copy, last - first);
  array moved = literal;
  moved.data = copy + (literal.data - first);
  moved.device = device_;
  return moved;
}

void* call::input(const array& given) {
  if (given.size() == 0) return nullptr;
  if (given.device != device_) return input(uploaded(given));
  if (given.is_dense()) return given.data;
  void* dense = hold(given.size(), given.type.bytes);
  run([&](const auto& on) { kernels::copy(on, given.memory(), dense, kernels::toward::dense); });
  return dense;
}

items call::input(const array& given, element type) {
  const items dense{input(given), given.size(), given.type.kind};
  if (type == dense.type) return dense;
  const items converted = scratch(type, dense.count);
  run([&](const auto& on) { kernels::convert(on, dense, converted); });
  return converted;
}

items call::input_indices(const array& given) {
  if (given.type.bytes == 8) return {input(given), given.size(), element::int64};
  return input(given, holds(element::int32, given.type.kind) ? element::int32 : element::int64);
}

array call::result(const array& out, const dtype& type, const axes& shape) {
  if (out) {
    out.require_type(type);
    out.require_shape(shape);
    return out;
  }
  checked_bytes(shape.product(), type.bytes);
  array made = new_array(*home_, type, shape, device_);
  if (!made) {
    auto memory = std::make_unique<block>(allocate(shape.product(), type.bytes));
    made = dense_array("the result", memory->get(), type, shape, device_);
    made.home = home_;
    made.owner = nb::capsule(memory.release(),
                             [](void* held) noexcept { delete static_cast<block*>(held); });
  }
  made.is_new = true;
  return made;
}

void* call::output(const array& target) {
  if (target.size() == 0) return nullptr;
  if (target.is_dense()) return target.data;
  const items room{hold(target.size(), target.type.bytes), target.size(), element::opaque};
  late_writes_.push_back({room, {}, target.memory()});
  return room.data;
}

items call::output(const array& target, element type) {
  const items dense{output(target), target.size(), target.type.kind};
  if (type == dense.type) return dense;
  const items room = scratch(type, dense.count);
  late_writes_.push_back({room, dense, {}});
  return room;
}

nb::object call::finish(const array& made) {
  // Last first, since a conversion writes into the room of the copy before it.
  for (; !late_writes_.empty(); late_writes_.pop_back()) {
    const late_write& late = late_writes_.back();
    run([&](const auto& on) {
      if (late.from.type != element::opaque) return kernels::convert(on, late.from, late.converted);
      kernels::copy(on, late.copied, late.from.data, kernels::toward::strided);
    });
  }
  if (!made.is_new) made.home->note_write(made);
  if (made.source.is_valid()) return made.source;
  if (queue_) run([&](const auto& /*on*/) { queue_->wait(); });
  return made.home->adopt(made);
}

}  // namespace lanewise::python
