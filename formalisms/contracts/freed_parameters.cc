#include "hone/formalisms/contracts/freed_parameters.h"

#include <algorithm>
#include <set>

namespace hone::c::detail {
namespace {

/// The variables of a function that may hold the value of one of its parameters.
class ParameterCopies {
 public:
  explicit ParameterCopies(const ir::Function& function)
      : holders_(function.parameters.begin(), function.parameters.end()) {
    for (std::size_t known = 0; known < holders_.size();) {
      known = holders_.size();
      for (const ir::Function::Edge& edge : function.edges) note(edge.instruction);
    }
  }

  bool is_given_to(const ir::Instruction& instruction) const { return any_is_copy(instruction.operands); }

 private:
  using Op = ir::Expression::Op;

  void note(const ir::Instruction& store) {
    if (store.kind == ir::Instruction::Kind::Store && store.operands[0]->base().op == Op::Address &&
        is_copy(*store.operands[1]))
      holders_.insert(store.operands[0]->base().number);
  }

  bool is_copy(const ir::Expression& value) const {
    if (value.type.kind != ir::Type::Kind::Pointer) return false;
    const ir::Expression& pointer = value.base();
    if (pointer.op != Op::Load) return any_is_copy(pointer.operands);
    const ir::Expression& holder = pointer.operands[0]->base();
    return holder.op == Op::Address && holders_.contains(holder.number);
  }

  bool any_is_copy(const std::vector<ir::Value>& values) const {
    return std::ranges::any_of(values, [&](const ir::Value& value) { return is_copy(*value); });
  }

  std::set<ir::ObjectId> holders_;
};

}  // namespace

std::vector<bool> may_free_a_parameter(const ir::Unit& unit) {
  using Kind = ir::Instruction::Kind;
  std::vector<std::vector<ir::FunctionId>> passers(unit.functions.size());
  std::vector<ir::FunctionId> open;
  for (ir::FunctionId id = 0; id < unit.functions.size(); ++id) {
    const ParameterCopies copies(unit.functions[id]);
    for (const ir::Function::Edge& edge : unit.functions[id].edges) {
      const ir::Instruction& use = edge.instruction;
      if (use.kind == Kind::Free && copies.is_given_to(use)) open.push_back(id);
      if ((use.kind == Kind::Call || use.kind == Kind::Summary) && copies.is_given_to(use))
        passers[use.number].push_back(id);
    }
  }
  std::vector<bool> frees(unit.functions.size());
  while (!open.empty()) {
    const ir::FunctionId id = open.back();
    open.pop_back();
    if (!frees[id]) std::ranges::copy(passers[id], std::back_inserter(open));
    frees[id] = true;
  }
  return frees;
}

}  // namespace hone::c::detail
