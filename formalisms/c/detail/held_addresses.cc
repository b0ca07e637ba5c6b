#include "hone/formalisms/c/detail/held_addresses.h"

#include <algorithm>
#include <map>

#include <absl/strings/numbers.h>

namespace hone::c::detail {
namespace {

using Operator = ir::Expression::Op;
using InstructionKind = ir::Instruction::Kind;

ir::Value make(Operator op, ir::Type type, std::vector<ir::Value> operands, std::int64_t number = 0) {
  return std::make_shared<const ir::Expression>(ir::Expression{op, type, std::move(operands), number});
}

/// Larger sums could wrap around, which offsets do not.
bool is_small_constant(const ir::Expression& value) {
  std::uint32_t number = 0;
  return value.op == Operator::Constant && absl::SimpleAtoi(value.digits, &number) && number <= UINT16_MAX;
}

class Retyping {
 public:
  explicit Retyping(ir::Unit& unit)
      : unit_(unit),
        pointer_{ir::Type::Kind::Pointer, unit.pointer_bits},
        held_(unit.objects.size()),
        excluded_(unit.objects.size()) {}

  void run() {
    for (const ir::Function& function : unit_.functions) scan(function);
    while (choose_more()) {
    }
    if (std::ranges::count(held_, true) == 0) return;
    for (ir::Function& function : unit_.functions) {
      for (ir::Function::Edge& edge : function.edges) rewrite(edge.instruction);
    }
  }

 private:
  bool is_word(ir::Type type) const {
    return type.bits == pointer_.bits &&
           (type.kind == ir::Type::Kind::Signed || type.kind == ir::Type::Kind::Unsigned);
  }

  bool is_held(const ir::Expression& address) const {
    return address.op == Operator::Address && held_[address.number];
  }

  void scan(const ir::Function& function) {
    for (const ir::ObjectId id : function.parameters) excluded_[id] = true;
    if (function.result) excluded_[*function.result] = true;
    for (const ir::Function::Edge& edge : function.edges) {
      const std::vector<ir::Value>& operands = edge.instruction.operands;
      const bool assigns = edge.instruction.kind == InstructionKind::Store &&
                           operands[0]->op == Operator::Address && is_word(operands[1]->type);
      if (assigns) assigned_[operands[0]->number].push_back(operands[1]);
      for (std::size_t i = assigns ? 1 : 0; i < operands.size(); ++i) scan(*operands[i]);
    }
  }

  void scan(const ir::Expression& value) {
    if (value.op == Operator::Address) excluded_[value.number] = true;
    if (value.op == Operator::Load && value.operands[0]->op == Operator::Address && is_word(value.type))
      return;
    for (const ir::Value& operand : value.operands) scan(*operand);
  }

  bool choose_more() {
    bool chosen = false;
    for (const auto& [id, values] : assigned_) {
      ir::Object& object = unit_.objects[id];
      if (held_[id] || excluded_[id] || !object.function || object.leaves.size() != 1) continue;
      if (!std::ranges::all_of(values, [&](const ir::Value& value) { return is_address(*value); })) continue;
      object.leaves[0].type = pointer_;
      held_[id] = chosen = true;
    }
    return chosen;
  }

  bool is_small(const ir::Expression& value) const {
    if (value.op == Operator::Convert && is_word(value.operands[0]->type))
      return is_small(*value.operands[0]);
    if (value.op != Operator::Load || value.operands[0]->op != Operator::Address)
      return is_small_constant(value);
    const auto id = static_cast<ir::ObjectId>(value.operands[0]->number);
    return !excluded_[id] && unit_.objects[id].function && assigned_.contains(id) &&
           std::ranges::all_of(assigned_.at(id),
                               [](const ir::Value& each) { return is_small_constant(*each); });
  }

  bool is_address(const ir::Expression& value) const {
    if (!is_word(value.type)) return false;
    switch (value.op) {
      case Operator::Load: return is_held(*value.operands[0]);
      case Operator::Convert: return value.operands[0]->type == pointer_ || is_address(*value.operands[0]);
      case Operator::Add:
      case Operator::Subtract: return is_small(*value.operands[1]) && is_address(*value.operands[0]);
      default: return false;
    }
  }

  /// The pointer that `is_address` has found.
  ir::Value pointer_in(const ir::Value& value) const {
    if (value->type == pointer_) return rewritten(value);
    if (value->op == Operator::Load) return make(Operator::Load, pointer_, value->operands);
    ir::Value inner = pointer_in(value->operands[0]);
    return value->op == Operator::Convert ? inner
                                          : make(Operator::Offset, pointer_, {inner, value->operands[1]},
                                                 value->op == Operator::Add ? 1 : -1);
  }

  ir::Value rewritten(const ir::Value& value) const {
    const std::vector<ir::Value>& operands = value->operands;
    if (operands.empty()) return value;
    if (value->op == Operator::Load && is_held(*operands[0]))
      return make(Operator::Convert, value->type, {pointer_in(value)});
    if (value->op == Operator::Equal && is_address(*operands[0]) && is_address(*operands[1]))
      return make(Operator::Equal, value->type, {pointer_in(operands[0]), pointer_in(operands[1])});
    // What the target was seen as is lost on the way, so two views that no type has make it an array of
    // bytes.
    if (value->op == Operator::Convert && value->type == pointer_ && is_address(*operands[0]))
      return make(Operator::View, pointer_, {make(Operator::View, pointer_, {pointer_in(operands[0])}, -1)},
                  -2);
    ir::Expression result = *value;
    for (ir::Value& operand : result.operands) operand = rewritten(operand);
    return std::make_shared<const ir::Expression>(std::move(result));
  }

  void rewrite(ir::Instruction& instruction) const {
    std::vector<ir::Value>& operands = instruction.operands;
    if (instruction.kind == InstructionKind::Store && is_held(*operands[0])) {
      operands[1] = pointer_in(operands[1]);
      return;
    }
    for (ir::Value& operand : operands) operand = rewritten(operand);
  }

  ir::Unit& unit_;
  ir::Type pointer_;
  std::vector<bool> held_;
  std::vector<bool> excluded_;
  std::map<ir::ObjectId, std::vector<ir::Value>> assigned_;
};

}  // namespace

ir::Unit with_held_addresses(ir::Unit unit) {
  Retyping(unit).run();
  return unit;
}

}  // namespace hone::c::detail
