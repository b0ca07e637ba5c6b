// Contracts: assuming a result that nothing can be would prove anything.

#include "hone/formalisms/c/detail/clang/body.h"

namespace hone::c::front {
namespace {

/// Collects the numbers that are combined with `result` in an expression. Says whether it has that.
bool find_bounds(const Value& expression, const Value& result, std::vector<Value>& bounds) {
  if (expression == result) return true;
  std::vector<Value> others;
  for (const Value& operand : expression->operands) {
    if (!find_bounds(operand, result, bounds)) others.push_back(operand);
  }
  if (others.size() == expression->operands.size()) return false;
  llvm::copy_if(others, std::back_inserter(bounds),
                [](const Value& each) { return each->type != kBool && !is_pointer(each->type); });
  return true;
}

/// The bounds and their neighbours; for constants and floats, also what lies between and beyond two of them.
std::vector<Value> near(const std::vector<Value>& bounds, Type type) {
  constexpr std::size_t most = 200;
  const Type wide = is_float(type) ? type : Type{Type::Kind::Unsigned, std::max(type.bits, kInt.bits)};
  const auto number = [&](int value) { return convert(integer(value, kInt), wide); };
  std::vector<Value> found;
  const auto add = [&](const Value& value) {
    for (const int step : {0, 1, -1}) found.push_back(convert(binary(Op::Add, value, number(step)), type));
  };
  const auto usable = [&](const Value& bound) { return is_float(type) || is_integer(bound->type); };
  for (const Value& bound : llvm::make_filter_range(bounds, usable)) add(convert(bound, wide));
  for (const Value& first : llvm::make_filter_range(bounds, usable)) {
    for (const Value& second : llvm::make_filter_range(bounds, usable)) {
      if (found.size() >= most || (!is_float(type) && (!known(first) || !known(second)))) continue;
      const Value sum = binary(Op::Add, convert(first, wide), convert(second, wide));
      add(is_float(type) ? binary(Op::Divide, sum, number(2)) : sum);
      if (!is_float(type)) add(binary(Op::Multiply, convert(first, wide), convert(second, wide)));
    }
  }
  return found;
}

}  // namespace

/// Whether some number that the predicates suggest meets them all. Where they read memory, the callee can see
/// to it.
Value Body::has_witness(const Refinements& refinements, Surroundings where) {
  const Value result = where.self.value;
  if (!result || !where.self.type->isArithmeticType() || refinements.empty()) return integer(1, kBool);
  std::vector<Value> bounds{integer(0, kInt)};
  for (const Refinement& each : refinements) {
    const Meaning meaning = predicates().meaning(each, where, false);
    if (meaning.footprint.has_parts || !meaning.footprint.variables.empty()) return integer(1, kBool);
    find_bounds(meaning.holds, result, bounds);
  }
  Value found = integer(0, kBool);
  for (const Value& candidate : near(bounds, result->type)) {
    where.self.value = candidate;
    Value holds = integer(1, kBool);
    for (const Refinement& each : refinements)
      holds = both(holds, predicates().meaning(each, where, false).holds);
    found = either(found, holds);
  }
  return pin(found);
}

}  // namespace hone::c::front
