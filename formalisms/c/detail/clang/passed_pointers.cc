// Contracts: pointers that are handed to a callee, or freed.

#include "hone/formalisms/c/detail/clang/body.h"

namespace hone::c::front {

/// The callee takes it to lead to one element. One to numbers may also mark the end of an array.
void Body::require_usable(const Argument& pointer, QualType target) {
  const auto size = static_cast<std::int64_t>(layout_.size(target).value_or(0));
  if (size == 0 || target->isFunctionType() || (!target->isRecordType() && pointer.value->op == Op::Offset))
    return;
  // The library's model of a stream is smaller than what the header shows.
  if (is_stream(target)) return;
  const auto has_room = [&](const Value& from) { return truth(make(Op::Extent, size_type(), {from})); };
  const Value is_end = both(negation(has_room(pointer.value)),
                            has_room(offset(marked(Op::Cast, pointer.value, -1), integer(-1, kInt), 1)));
  when(both(truth(pointer.value), target->isRecordType() ? integer(1, kBool) : negation(is_end)),
       [&] { require_span(pointer.value, integer(size, size_type()), false, true); });
}

/// Only some memory from outside can die (see `LoneObjects`), so the variable that was freed is made to point
/// to some that has.
Value Body::release(const clang::FunctionDecl& callee, Call call) {
  const Value freed = call.arguments[0].value = pin(call.arguments[0].value);
  const Value extent = pin(make(Op::Extent, size_type(), {freed}, 1));
  Value result = invoke_plainly(callee, call);
  for (const Dangling& each : dangling_) {
    // A struct that is gone needs no mending.
    const Value is_elsewhere =
        make(Op::Precedes, kBool, {offset(freed, integer(INT32_MAX, kInt), 1), each.holder.pointer});
    when(load(each.is_stale, kBool), [&] { store(each.is_stale, is_elsewhere); });
  }
  const Expr* source = call.arguments[0].source->IgnoreParenCasts();
  if (!source->isLValue() || !source->getType()->isPointerType() || source->HasSideEffects(*file_))
    return result;
  when(callee.getName() == "realloc" && call.used ? both(truth(freed), truth(result)) : truth(freed), [&] {
    const Place holder = held(place(source), [&](const Value& pointer) { return pin(pointer); });
    // Any pointer from outside might lead to such a place, and find the dead pointer there.
    if (variable_in(source) == nullptr && !promises_extent(holder)) return;
    const Value dead =
        pin(produce({.kind = Kind::Allocate, .operands = {extent}, .text = "malloc"}, pointer_type()));
    emit({Kind::Free, {dead}});
    store(holder.pointer, dead);
    watch_extent(holder, phrase(*source));
  });
  return result;
}

bool Body::promises_extent(const Place& holder) {
  return llvm::any_of(refinements_of(holder),
                      [&](const Refinement& each) { return predicates().footprint(each).has_extent; });
}

void Body::watch_extent(const Place& holder, const ir::Phrase& name) {
  if (promises_extent(holder))
    store(dangling_.emplace_back(Dangling{holder, name, add_ghost(kBool), where}).is_stale,
          integer(1, kBool));
}

/// What is dead when other functions get to see it has no extent.
void Body::check_dangling() {
  const auto has_room = [&](const Value& pointer, int counts_dead) {
    return truth(make(Op::Extent, size_type(), {pointer}, counts_dead));
  };
  for (const Dangling& each : dangling_) {
    Surroundings emptied = around(each.holder, each.name);
    const Value is_dead = both(has_room(emptied.self.value, 1), negation(has_room(emptied.self.value, 0)));
    emptied.self.value = integer(0, pointer_type());
    when(both(both(load(each.is_stale, kBool), has_room(each.holder.pointer, 0)), is_dead), [&] {
      for (const Refinement& refinement : refinements_of(each.holder)) {
        if (predicates().footprint(refinement).has_extent)
          require({predicates().meaning(refinement, emptied, false)}, {.operand = {}, .where = each.where});
      }
    });
  }
}

}  // namespace hone::c::front
