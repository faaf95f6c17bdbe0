#include "calls/operation.hpp"

#include "arrays/options.hpp"

namespace lanewise::python {
namespace {

enum class named_operation : std::uint8_t {
  add,
  subtract,
  multiply,
  minimum,
  maximum,
  abs_diff,
  bitwise_and,
  bitwise_or,
  bitwise_xor,
  hamming,
};

// As `numpy.result_type`: the first that holds both, or else float64.
element promoted(element a, element b) {
  using enum element;
  for (const element type : {boolean, uint8, int8, uint16, int16, uint32, int32, uint64, int64,
                             float16, bfloat16, float32}) {
    if (holds(type, a) && holds(type, b)) return type;
  }
  return float64;
}

uint64_t top_bit(element type) { return uint64_t{1} << (8 * bytes_of(type) - 1); }
uint64_t all_bits(element type) { return 2 * top_bit(type) - 1; }

kernels::product float_formula(named_operation name, element type) {
  using kernels::primitive;
  const uint64_t sign = top_bit(widened(type));
  const auto formula = [&](primitive operation, auto... bits) {
    return kernels::product{{}, {}, type, operation, uint64_t{bits}...};
  };
  switch (name) {
    case named_operation::add: return formula(primitive::add);
    case named_operation::subtract: return formula(primitive::add, 0U, sign);
    case named_operation::multiply: return formula(primitive::multiply);
    case named_operation::minimum: return formula(primitive::minimum);
    case named_operation::maximum:
      return formula(primitive::minimum, sign, sign, ~uint64_t{0}, sign);
    default: return formula(primitive::add, 0U, sign, ~sign);
  }
}

kernels::product integer_formula(named_operation name, element type) {
  using kernels::primitive;
  const element wide = widened(type);
  const uint64_t sign = is_unsigned(wide) ? 0 : top_bit(wide);
  const uint64_t all = ~uint64_t{0};
  const uint64_t keep = all_bits(type);
  const auto formula = [&](primitive operation, uint64_t a = 0, uint64_t b = 0, uint64_t flip = 0) {
    return kernels::product{{}, {}, word_of(bytes_of(wide)), operation, a, b, keep, flip & keep};
  };
  switch (name) {
    case named_operation::add: return formula(primitive::add);
    case named_operation::subtract: return formula(primitive::add, all, 0, all);
    case named_operation::multiply: return formula(primitive::multiply);
    case named_operation::minimum: return formula(primitive::minimum, sign, sign, sign);
    case named_operation::maximum: return formula(primitive::minimum, ~sign, ~sign, ~sign);
    case named_operation::abs_diff: return formula(primitive::distance, sign, sign);
    case named_operation::bitwise_and: return formula(primitive::bitwise_and);
    case named_operation::bitwise_or: return formula(primitive::bitwise_and, all, all, all);
    case named_operation::bitwise_xor: return formula(primitive::bitwise_xor);
    default: return formula(primitive::hamming);
  }
}

}  // namespace

pair_operation::pair_operation(call& in, nb::handle given_a, nb::handle given_b, nb::handle name,
                               bool reaches_result)
    : a(reaches_result ? in.read("a", given_a) : in.read_keys("a", given_a)),
      b(reaches_result ? in.read("b", given_b) : in.read_keys("b", given_b)) {
  using enum named_operation;
  auto operation =
      read_choice<named_operation>("op", name,
                                   {"add", "subtract", "multiply", "minimum", "maximum", "abs_diff",
                                    "bitwise_and", "bitwise_or", "bitwise_xor", "hamming"});
  for (const array* side : {&a, &b}) {
    side->require_number();
    side->require_ndim(0, 1);
  }
  result_type = input_type_ = promoted(a.type.kind, b.type.kind);
  const bool are_integers = !is_float(a.type.kind) && !is_float(b.type.kind);
  const bool needs_integers = operation >= bitwise_and || (operation == abs_diff && are_integers);
  if ((needs_integers && is_float(input_type_)) ||
      (operation == subtract && input_type_ == element::boolean)) {
    wrong_type("op is ", to_text(name), ", which a of ", a.type.name(), " and b of ", b.type.name(),
               " do not have");
  }
  if (operation == add && input_type_ == element::boolean) operation = bitwise_or;
  if (operation == abs_diff && are_integers) result_type = word_of(bytes_of(input_type_));
  if (operation == hamming) result_type = element::uint8;
  formula_ = is_float(input_type_) ? float_formula(operation, input_type_)
                                   : integer_formula(operation, input_type_);
}

kernels::product pair_operation::product(call& in) const {
  kernels::product pairs = formula_;
  pairs.a = in.input(a, widened(input_type_));
  pairs.b = in.input(b, widened(input_type_));
  return pairs;
}

kernels::product pair_operation::ordered_product(call& in) const {
  kernels::product pairs = product(in);
  pairs.flip ^= bias();
  return pairs;
}

uint64_t pair_operation::bias() const {
  return is_integer(result_type) && !is_unsigned(result_type) ? top_bit(result_type) : 0;
}

uint64_t pair_operation::reversal() const {
  return is_float(result_type) ? top_bit(widened(result_type)) : all_bits(result_type);
}

}  // namespace lanewise::python
