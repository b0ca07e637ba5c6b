#include "hone/formalisms/c/detail/uninterpreted.h"

namespace hone::c::detail {
namespace {

std::vector<ir::Type> types_in(const ir::Expression& application) {
  std::vector types{application.type};
  for (const ir::Value& operand : application.operands) types.push_back(operand->type);
  return types;
}

/// A pointer is an id and an offset.
std::uint32_t bits_in_index(ir::Type type) {
  return type.kind == ir::Type::Kind::Pointer ? 2 * kAddress.bits : 8 * type.bytes();
}

}  // namespace

UninterpretedFunctions::UninterpretedFunctions(Arithmetic& arithmetic, Variables& variables, const Flat& flat)
    : arithmetic_(arithmetic) {
  const auto add = [&](const ir::Expression& part) {
    if (part.op != ir::Expression::Op::Apply || tables_.contains(part.digits)) return;
    std::uint32_t bits = kByte.bits;
    for (const ir::Value& operand : part.operands) bits += bits_in_index(operand->type);
    const Sort sort = arithmetic.ctx().array_sort(arithmetic.sort({ir::Type::Kind::Unsigned, bits}),
                                                  arithmetic.sort(part.type));
    tables_.emplace(part.digits, Table{variables.add(part.digits, sort), types_in(part)});
  };
  for (const Flat::Edge& edge : flat.edges) {
    for (const ir::Value& operand : edge.instruction.operands) for_each_part(*operand, add);
  }
}

Scalar UninterpretedFunctions::apply(const ir::Expression& application, std::span<const Scalar> arguments,
                                     Effect& effect) const {
  Context& ctx = arithmetic_.ctx();
  const Table& table = tables_.at(application.digits);
  if (table.types != types_in(application)) {
    effect.supported_if(kFalse, "calls of " + application.digits + " with different types");
    return arithmetic_.constant(application.type, 0);
  }
  Term index = arithmetic_.constant(kByte, 0).term;
  const auto append = [&](const Scalar& part) {
    const ir::Type digit{part.type == ir::kBool ? ir::Type::Kind::Unsigned : part.type.kind,
                         8 * part.type.bytes()};
    const Term term = arithmetic_.convert(part, digit).term;
    index = arithmetic_.has_bits()
                ? arithmetic_.make(Op::Concat, {index, term})
                : ctx.add(arithmetic_.make(Op::Mul, {index, ctx.integer(Number::power_of_two(digit.bits))}),
                          term);
  };
  for (const Scalar& argument : arguments) {
    if (argument.type.kind == ir::Type::Kind::Pointer) append(arithmetic_.tag(argument.target));
    append(argument.type.kind == ir::Type::Kind::Pointer ? offset_of(argument) : argument);
  }
  const Term result = ctx.make(Op::Select, {table.variable, index});
  effect.given(arithmetic_.is_value(application.type, result));
  return arithmetic_.any(application.type, result);
}

}  // namespace hone::c::detail
