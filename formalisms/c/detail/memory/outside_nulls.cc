#include "hone/formalisms/c/detail/memory/outside_nulls.h"

namespace hone::c::detail {

OutsideNulls::OutsideNulls(Arithmetic& arithmetic, Variables& variables, bool is_modular)
    : arithmetic_(arithmetic), ctx_(arithmetic.ctx()) {
  if (!is_modular) return;
  const Sort number = arithmetic.sort(kAddress);
  ghosts_ = Ghosts{variables.add("@null@arrived", Sort::boolean()), variables.add("@null@holder", number),
                   variables.add("@null@offset", number), variables.add("@null@written", Sort::boolean())};
}

void OutsideNulls::start(Effect& effect) const {
  if (ghosts_) effect.updates[ghosts_->has_arrived] = effect.updates[ghosts_->is_written] = kFalse;
}

Term OutsideNulls::is_the_cell(const Ghosts& ghosts, const Scalar& pointer) const {
  return ctx_.all({ctx_.eq(arithmetic_.tag(pointer.target).term, ghosts.holder),
                   ctx_.eq(offset_of(pointer).term, ghosts.offset)});
}

void OutsideNulls::note_input(Term when, Term target, Effect& effect) const {
  if (ghosts_)
    effect.set_if(ctx_.all({when, arithmetic_.is(arithmetic_.tag(target), 0)}), ghosts_->has_arrived, kTrue);
}

void OutsideNulls::note_load(Term when, const Scalar& from, Term target, Effect& effect) const {
  if (!ghosts_ || target.is_true()) return;
  const Term is_read_back = ctx_.all({effect.latest(ghosts_->is_written), is_the_cell(*ghosts_, from)});
  note_input(ctx_.all({when, ctx_.negate(is_read_back)}), target, effect);
}

void OutsideNulls::note_store(Term when, const Scalar& to, Effect& effect) const {
  if (ghosts_) effect.set_if(ctx_.all({when, is_the_cell(*ghosts_, to)}), ghosts_->is_written, kTrue);
}

void OutsideNulls::note_outside_write(Effect& effect) const {
  if (ghosts_) effect.updates[ghosts_->is_written] = kFalse;
}

Term OutsideNulls::is_own(const Targets& targets, const Effect& effect) const {
  return ghosts_ && targets.null ? ctx_.negate(effect.latest(ghosts_->has_arrived)) : kFalse;
}

}  // namespace hone::c::detail
