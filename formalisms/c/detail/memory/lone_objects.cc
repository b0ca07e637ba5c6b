#include "hone/formalisms/c/detail/memory/lone_objects.h"

#include <algorithm>

namespace hone::c::detail {
namespace {

bool frees_or_copies_outside(const ir::Instruction& instruction, const PointsTo& points_to) {
  const auto is_outside = [&](const ir::Value& pointer) {
    return points_to.of(*pointer).objects.contains(Flat::kExternal);
  };
  bool found = instruction.kind == ir::Instruction::Kind::Free && !instruction.is_checked &&
               is_outside(instruction.operands[0]);
  for (const ir::Value& operand : instruction.operands) {
    for_each_part(*operand, [&](const ir::Expression& part) {
      found = found || (part.op == ir::Expression::Op::Precedes && part.number != 0 &&
                        std::ranges::all_of(part.operands, is_outside));
    });
  }
  return found;
}

}  // namespace

LoneObjects::LoneObjects(Arithmetic& arithmetic, Variables& variables, const Flat& flat,
                         const Objects& objects, const PointsTo& points_to, bool is_modular)
    : arithmetic_(arithmetic), ctx_(arithmetic.ctx()), flat_(flat), objects_(objects), points_to_(points_to) {
  if (!is_modular || std::ranges::none_of(flat.edges, [&](const Flat::Edge& edge) {
        return frees_or_copies_outside(edge.instruction, points_to);
      }))
    return;
  const auto chosen = [&](const std::string& name) {
    return Chosen{variables.add(name, arithmetic.sort(kAddress)),
                  variables.add(name + "@freed", Sort::boolean())};
  };
  ghosts_ = {chosen("@argument"), chosen("@field"), variables.add("@field@offset", arithmetic.sort(kAddress)),
             variables.add("@argument@arrived", Sort::boolean())};
}

void LoneObjects::start(Effect& effect) const {
  if (!ghosts_) return;
  for (const Term flag : {ghosts_->argument.is_freed, ghosts_->field.is_freed, ghosts_->has_arrived})
    effect.updates[flag] = kFalse;
}

/// An id that is not from outside stands for no object, so that every run is still there.
Term LoneObjects::is(const Chosen& chosen, Term target) const {
  return ctx_.all(
      {ctx_.eq(arithmetic_.tag(target).term, chosen.id), objects_.is_in(Flat::kExternal, target)});
}

Term LoneObjects::is_lone(Term target) const {
  return ghosts_ ? ctx_.any({is(ghosts_->argument, target), is(ghosts_->field, target)}) : kFalse;
}

Term LoneObjects::is_freed(Term target) const {
  if (!ghosts_) return kFalse;
  const auto holds_of = [&](const Chosen& chosen) { return ctx_.all({chosen.is_freed, is(chosen, target)}); };
  return ctx_.any({holds_of(ghosts_->argument), holds_of(ghosts_->field)});
}

void LoneObjects::note_input(Term target, bool is_argument, Effect& effect) const {
  if (!ghosts_) return;
  const Term arrives = is(ghosts_->argument, target);
  effect.given(ctx_.negate(is(ghosts_->field, target)));
  effect.given(ctx_.implies(arrives, is_argument ? ctx_.negate(ghosts_->has_arrived) : kFalse));
  effect.set_if(arrives, ghosts_->has_arrived, kTrue);
}

void LoneObjects::note_load(ir::ObjectId holder, Term when, const Scalar& from, Term target,
                            Effect& effect) const {
  const Flat::Object& object = flat_.objects[holder];
  // What such a local holds, the function has put there itself.
  const bool is_private =
      object.shown.instance && !object.is_allocated() && !points_to_.is_handed_out(holder);
  if (!ghosts_ || is_private || target.is_true()) return;
  const Term is_the_field =
      ctx_.all({is(ghosts_->argument, from.target), ctx_.eq(offset_of(from).term, ghosts_->field_offset)});
  effect.given(ctx_.implies(when, ctx_.all({ctx_.negate(is(ghosts_->argument, target)),
                                            ctx_.implies(is(ghosts_->field, target), is_the_field)})));
}

void LoneObjects::note_outside_write(Effect& effect) const {
  if (ghosts_) effect.updates[ghosts_->field_offset] = arithmetic_.number(-1).term;
}

void LoneObjects::note_free(Term target, Effect& effect) const {
  if (!ghosts_) return;
  for (const Chosen& chosen : {ghosts_->argument, ghosts_->field})
    effect.set_if(is(chosen, target), chosen.is_freed, kTrue);
}

}  // namespace hone::c::detail
