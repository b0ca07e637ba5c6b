#include "hone/formalisms/c/detail/memory/lone_objects.h"

#include <algorithm>
#include <span>

namespace hone::c::detail {
namespace {

/// Whether it frees memory from outside, copies within it, or writes a null there.
bool needs_lone_objects(const ir::Instruction& instruction, const PointsTo& points_to) {
  const auto is_outside = [&](const ir::Value& pointer) {
    return points_to.of(*pointer).objects.contains(Flat::kExternal);
  };
  const auto freed = std::span(instruction.operands)
                         .first(instruction.kind != ir::Instruction::Kind::Free ? 0
                                : instruction.is_checked                        ? instruction.number
                                                                                : 1);
  const bool writes_null = instruction.kind == ir::Instruction::Kind::Store &&
                           is_outside(instruction.operands[0]) && points_to.of(*instruction.operands[1]).null;
  bool found = writes_null || std::ranges::any_of(freed, is_outside);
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
        return needs_lone_objects(edge.instruction, points_to);
      }))
    return;
  constexpr int length = 3;
  for (int i = 0; i < length; ++i) {
    const auto add = [&](const char* ending, Sort sort) {
      return variables.add(absl::StrCat("@lone", i, ending), sort);
    };
    const Sort number = arithmetic.sort(kAddress);
    chain_.push_back({add("", number), i == 0 ? add("@holder", number) : chain_.back().id,
                      add("@offset", number), add("@arrived", Sort::boolean()),
                      add("@freed", Sort::boolean())});
  }
}

void LoneObjects::start(Effect& effect) const {
  for (const Link& link : chain_) effect.updates[link.has_arrived] = effect.updates[link.is_freed] = kFalse;
}

/// An id that is not from outside stands for no object, so that every run is still there.
Term LoneObjects::is(const Link& link, Term target) const {
  return ctx_.all({ctx_.eq(arithmetic_.tag(target).term, link.id), objects_.is_in(Flat::kExternal, target)});
}

void LoneObjects::forget_cell(const Link& link, Term when, Effect& effect) const {
  effect.set_if(when, link.offset, arithmetic_.number(-1).term);
}

Term LoneObjects::is_lone(Term target) const {
  std::vector<Term> cases;
  cases.reserve(chain_.size());
  for (const Link& link : chain_) cases.push_back(is(link, target));
  return ctx_.any(cases);
}

Term LoneObjects::is_freed(Term target) const {
  std::vector<Term> cases;
  cases.reserve(chain_.size());
  for (const Link& link : chain_) cases.push_back(ctx_.all({link.is_freed, is(link, target)}));
  return ctx_.any(cases);
}

void LoneObjects::note_input(Term target, Effect& effect) const {
  for (const Link& link : chain_) {
    const Term arrives = is(link, target);
    const bool is_first = &link == chain_.data();
    effect.given(ctx_.implies(arrives, is_first ? ctx_.negate(link.has_arrived) : kFalse));
    if (!is_first) continue;
    effect.set_if(arrives, link.has_arrived, kTrue);
    forget_cell(link, arrives, effect);
  }
}

void LoneObjects::note_load(ir::ObjectId holder, Term when, const Scalar& from, Term target,
                            Effect& effect) const {
  const Flat::Object& object = flat_.objects[holder];
  // What such a local holds, the function has put there itself.
  const bool is_private =
      object.shown.instance && !object.is_allocated() && !points_to_.is_handed_out(holder);
  if (is_private || target.is_true()) return;
  for (const Link& link : chain_) {
    const Term arrives = ctx_.all({when, is(link, target)});
    // Otherwise a cyclic list would lead back to the cell.
    const bool can_hold = (&link == chain_.data()) != (holder == Flat::kExternal);
    effect.given(ctx_.implies(
        arrives, ctx_.all({Term::truth(can_hold), ctx_.eq(arithmetic_.tag(from.target).term, link.holder),
                           ctx_.eq(offset_of(from).term, link.offset)})));
    if (can_hold) effect.set_if(arrives, link.has_arrived, kTrue);
  }
}

void LoneObjects::note_outside_write(absl::FunctionRef<Term(Term)> reaches, Effect& effect) const {
  for (const Link& link : chain_)
    forget_cell(link, ctx_.all({link.has_arrived, reaches(link.holder)}), effect);
}

void LoneObjects::note_free(Term target, Effect& effect) const {
  for (const Link& link : chain_) effect.set_if(is(link, target), link.is_freed, kTrue);
}

}  // namespace hone::c::detail
