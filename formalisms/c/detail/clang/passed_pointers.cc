// Contracts: pointers that are handed to a callee, or freed.

#include "hone/formalisms/c/detail/clang/body.h"

namespace hone::c::front {

/// The callee takes it to lead to one element. One to numbers may also mark the end of an array.
void Body::require_usable(const Argument& pointer, QualType target) {
  const auto size = static_cast<std::int64_t>(target->isRecordType() ? layout_.size(target).value_or(0) : 1);
  if (size == 0 || target->isFunctionType() || target->isVoidType()) return;
  const Value is_end = truth(
      make(Op::Extent, size_type(), {offset(marked(Op::Cast, pointer.value, -1), integer(-1, kInt), 1)}));
  const Value is_inside = truth(make(Op::Extent, size_type(), {pointer.value}));
  const bool is_moved = pointer.value->op == Op::Offset;
  if (!target->isRecordType() && is_moved) return;
  when(both(truth(pointer.value),
            target->isRecordType() ? integer(1, kBool) : negation(either(is_inside, is_end))),
       [&] { require_span(pointer.value, integer(size, size_type()), false, true); });
}

/// Whether the function goes on to assign to a pointer that it frees, or to free the struct that holds it.
bool Body::is_mended_later(const Expr& freed) const {
  const auto* field = dyn_cast<clang::MemberExpr>(&freed);
  bool is_later = false;
  bool found = false;
  visit_all(definition_->getBody(), [&](const clang::Stmt& node) {
    const auto* assignment = dyn_cast<clang::BinaryOperator>(&node);
    const auto* call = dyn_cast<clang::CallExpr>(&node);
    if (is_later && assignment && assignment->isAssignmentOp() &&
        phrase(*assignment->getLHS()).text == phrase(freed).text)
      found = true;
    if (is_later && field && call && call->getNumArgs() > 0 &&
        phrase(*call->getArg(0)).text == phrase(*field->getBase()).text)
      found = true;
    is_later = is_later || &node == &freed;
  });
  return found;
}

/// Memory from outside never dies, so the variable that was freed is made to point to some that has.
void Body::leave_dangling(const Argument& freed, const Value& extent) {
  const Expr* source = freed.source->IgnoreParenCasts();
  if (!source->isLValue() || !source->getType()->isPointerType() || source->HasSideEffects(*file_)) return;
  when(truth(freed.value), [&] {
    const Value dead =
        pin(produce({.kind = Kind::Allocate, .operands = {extent}, .text = "malloc"}, pointer_type()));
    emit({Kind::Free, {dead}});
    const Place holder = place(source);
    if (holder.decl != nullptr && !is_mended_later(*source)) {
      Surroundings emptied = around(holder, phrase(*source));
      emptied.self.value = integer(0, pointer_type());
      const auto names_extent = [&](const Refinement& each) {
        return predicates().footprint(each).has_extent;
      };
      Refinements broken;
      llvm::copy_if(refinements_of(holder), std::back_inserter(broken), names_extent);
      require(meanings(broken, emptied), {});
    }
    store(holder.pointer, dead);
  });
}

}  // namespace hone::c::front
