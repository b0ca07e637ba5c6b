#include "hone/formalisms/c/detail/memory/outside_nulls.h"

namespace hone::c::detail {

OutsideNulls::OutsideNulls(Arithmetic& arithmetic, Variables& variables, bool is_modular)
    : arithmetic_(arithmetic), ctx_(arithmetic.ctx()) {
  if (!is_modular) return;
  has_arrived_ = variables.add("@null@arrived", Sort::boolean());
  constexpr int count = 3;
  for (int i = 0; i < count; ++i) {
    const auto add = [&](const char* ending, Sort sort) {
      return variables.add(absl::StrCat("@null", i, ending), sort);
    };
    const Sort number = arithmetic.sort(kAddress);
    cells_.push_back({add("@holder", number), add("@offset", number), add("@written", Sort::boolean())});
  }
}

void OutsideNulls::start(Effect& effect) const {
  if (!cells_.empty()) effect.updates[has_arrived_] = kFalse;
  for (const Cell& cell : cells_) effect.updates[cell.is_written] = kFalse;
}

Term OutsideNulls::points_to(const Cell& cell, const Scalar& pointer) const {
  return ctx_.all({ctx_.eq(arithmetic_.tag(pointer.target).term, cell.holder),
                   ctx_.eq(offset_of(pointer).term, cell.offset)});
}

void OutsideNulls::note_input(Term when, Term target, Effect& effect) const {
  if (!cells_.empty())
    effect.set_if(ctx_.all({when, arithmetic_.is(arithmetic_.tag(target), 0)}), has_arrived_, kTrue);
}

void OutsideNulls::note_load(Term when, const Scalar& from, Term target, Effect& effect) const {
  if (target.is_true()) return;
  std::vector<Term> is_new{when};
  for (const Cell& cell : cells_)
    is_new.push_back(ctx_.negate(ctx_.all({effect.latest(cell.is_written), points_to(cell, from)})));
  note_input(ctx_.all(is_new), target, effect);
}

void OutsideNulls::note_store(Term when, const Scalar& to, Effect& effect) const {
  for (const Cell& cell : cells_)
    effect.set_if(ctx_.all({when, points_to(cell, to)}), cell.is_written, kTrue);
}

void OutsideNulls::note_outside_write(absl::FunctionRef<Term(Term)> reaches, Effect& effect) const {
  for (const Cell& cell : cells_) effect.set_if(reaches(cell.holder), cell.is_written, kFalse);
}

Term OutsideNulls::is_own(const Targets& targets, const Effect& effect) const {
  return !cells_.empty() && targets.null ? ctx_.negate(effect.latest(has_arrived_)) : kFalse;
}

}  // namespace hone::c::detail
