#include "hone/formalisms/c/detail/fixed_pointers.h"

#include <map>

namespace hone::c::detail {
namespace {

using Operator = ir::Expression::Op;
using InstructionKind = ir::Instruction::Kind;

/// An address plus constants. The limit keeps a chain of copies from making expressions deep.
bool is_fixed(const ir::Expression& pointer, int depth = 12) {
  if (pointer.op == Operator::Address) return true;
  const bool keeps = pointer.is_derived_pointer() &&
                     (pointer.operands.size() == 1 || pointer.operands[1]->op == Operator::Constant);
  return keeps && depth > 0 && is_fixed(*pointer.operands[0], depth - 1);
}

bool is_direct_load(const ir::Expression& value) {
  return value.op == Operator::Load && value.type.kind == ir::Type::Kind::Pointer &&
         value.operands[0]->op == Operator::Address;
}

/// A local that can be read before it is written has a `Declare`, so one without holds what its only write
/// gave it.
class FixedPointers {
 public:
  FixedPointers(const Flat& flat, bool malloc_may_fail) : flat_(flat), other_uses_(flat.objects.size()) {
    std::map<ir::ObjectId, ir::Value> written;
    for (const Flat::Edge& edge : flat.edges) {
      const ir::Instruction& instruction = edge.instruction;
      const std::vector<ir::Value>& operands = instruction.operands;
      if (instruction.kind == InstructionKind::Declare) ++other_uses_[instruction.number];
      for (const ir::Value& operand : operands) count(*operand);
      if (operands.empty() || operands[0]->op != Operator::Address) continue;
      if (instruction.kind == InstructionKind::Store) written[operands[0]->number] = operands[1];
      if (instruction.kind == InstructionKind::Allocate &&
          (!malloc_may_fail || instruction.text == ir::kSureAllocation) &&
          !flat.objects[instruction.number].is_many())
        written[operands[0]->number] = std::make_shared<const ir::Expression>(
            ir::Expression{Operator::Address, operands[0]->type, {}, instruction.number});
    }
    std::erase_if(written, [&](const auto& entry) {
      return other_uses_[entry.first] != 1 || !flat.objects[entry.first].shown.instance ||
             entry.second->type.kind != ir::Type::Kind::Pointer;
    });
    while (std::erase_if(written, [&](const auto& entry) { return fix(entry.first, entry.second); }) > 0) {
    }
  }

  ir::Value substituted(const ir::Value& value) const {
    if (is_direct_load(*value) && fixed_.contains(value->operands[0]->number))
      return fixed_.at(value->operands[0]->number);
    if (value->operands.empty() || fixed_.empty()) return value;
    ir::Expression result = *value;
    for (ir::Value& operand : result.operands) operand = substituted(operand);
    return std::make_shared<const ir::Expression>(std::move(result));
  }

 private:
  void count(const ir::Expression& value) {
    if (value.op == Operator::Address) ++other_uses_[value.number];
    if (is_direct_load(value)) return;
    for (const ir::Value& operand : value.operands) count(*operand);
  }

  bool fix(ir::ObjectId id, const ir::Value& written) {
    const ir::Value value = substituted(written);
    if (!is_fixed(*value)) return false;
    // What is on the stack is taken to be alive wherever its address is written out.
    const Flat::Object& target = flat_.objects[value->base().number];
    if (target.kind != Flat::Object::Kind::Heap && flat_.objects[id].depth < target.depth) return false;
    return fixed_.emplace(id, value).second;
  }

  const Flat& flat_;
  std::vector<std::size_t> other_uses_;  // Than reading it as a pointer.
  std::map<ir::ObjectId, ir::Value> fixed_;
};

}  // namespace

Flat with_fixed_pointers(Flat flat, bool malloc_may_fail) {
  const FixedPointers pointers(flat, malloc_may_fail);
  for (Flat::Edge& edge : flat.edges) {
    for (ir::Value& operand : edge.instruction.operands) operand = pointers.substituted(operand);
  }
  return flat;
}

}  // namespace hone::c::detail
