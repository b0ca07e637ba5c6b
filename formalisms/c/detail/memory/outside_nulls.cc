#include "hone/formalisms/c/detail/memory/outside_nulls.h"

namespace hone::c::detail {

OutsideNulls::OutsideNulls(Arithmetic& arithmetic, Variables& variables, bool is_modular)
    : arithmetic_(arithmetic) {
  if (is_modular) has_arrived_ = variables.add("@null@arrived", Sort::boolean());
}

void OutsideNulls::start(Effect& effect) const {
  if (has_arrived_) effect.updates[*has_arrived_] = kFalse;
}

void OutsideNulls::note_arrival(Term when, Term target, Effect& effect) const {
  if (!has_arrived_ || target.is_true()) return;
  effect.set_if(arithmetic_.ctx().all({when, arithmetic_.is(arithmetic_.tag(target), 0)}), *has_arrived_,
                kTrue);
}

Term OutsideNulls::is_own(const Targets& targets, const Effect& effect) const {
  return has_arrived_ && targets.null ? arithmetic_.ctx().negate(effect.latest(*has_arrived_)) : kFalse;
}

}  // namespace hone::c::detail
