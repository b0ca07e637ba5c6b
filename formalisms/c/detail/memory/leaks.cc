#include "hone/formalisms/c/detail/memory/leaks.h"

#include <algorithm>
#include <ranges>

namespace hone::c::detail {
namespace {

bool sets(const ir::Instruction& instruction, ir::ObjectId id, const Flat::Object& scalar) {
  if (instruction.kind == ir::Instruction::Kind::Call) return scalar.kind == Flat::Object::Kind::Result;
  if (instruction.kind == ir::Instruction::Kind::Declare) return instruction.number == id;
  return has_destination(instruction) && instruction.operands[0]->op == ir::Expression::Op::Address &&
         instruction.operands[0]->number == id;
}

}  // namespace

Leaks::Leaks(Arithmetic& arithmetic, Variables& variables, const Flat& flat, const PointsTo& points_to,
             const Checks& checks, const Objects& objects, const std::vector<Storage>& storage)
    : arithmetic_(arithmetic),
      ctx_(arithmetic.ctx()),
      flat_(flat),
      points_to_(points_to),
      objects_(objects),
      storage_(storage) {
  const Sort number = arithmetic.sort(kAddress);
  if (std::ranges::count(flat.objects, Flat::Object::Kind::Heap, &Flat::Object::kind) == 0) return;
  if (checks.has(ir::Fault::NotFreed)) allocated_ = variables.add("@allocated", number);
  if (!checks.has(ir::Fault::Lost)) return;
  watched_ = variables.add("@watched", number);
  if (!flat.procedures.empty()) in_callers_ = variables.add("@in_callers", number);
  for (ir::ObjectId id = 0; id < flat.objects.size(); ++id) {
    if (flat.objects[id].kind == Flat::Object::Kind::Heap)
      marks_[id] = variables.add_for(id, "@watched", ir::kBool);
  }
  for (ir::ObjectId id = 0; id < flat.objects.size(); ++id) {
    if (std::ranges::none_of(points_to.held_by(id), [&](ir::ObjectId held) { return marks_.contains(held); }))
      continue;
    holders_.insert(id);
    if (storage[id].targets(true).empty()) continue;
    Count& count = counts_[id] = {variables.add_for(id, "@holds", kAddress), std::nullopt};
    if (flat.objects[id].is_many())
      count.all = variables.add(flat.objects[id].shown.name + "@all_hold", number, {.object = id});
  }
  find_live_temporaries();
}

/// Nothing ends the life of a temporary, but a pointer that will not be read again must not count.
void Leaks::find_live_temporaries() {
  const auto is_temporary = [&](const ir::Expression& pointer) {
    if (pointer.op != ir::Expression::Op::Address || !holders_.contains(pointer.number)) return false;
    const Lowered::Object& object = flat_.objects[pointer.number].shown;
    return object.name.empty() && object.instance && object.shape->scalar;
  };
  std::vector<std::vector<const Flat::Edge*>> incoming(flat_.node_count);
  std::vector<std::pair<ir::ObjectId, ir::NodeId>> open;
  for (const Flat::Edge& edge : flat_.edges) {
    incoming[edge.target].push_back(&edge);
    if (has_destination(edge.instruction) && is_temporary(*edge.instruction.operands[0]))
      live_at_[edge.instruction.operands[0]->number];
    for (const ir::Value& operand : edge.instruction.operands) {
      for_each_part(*operand, [&](const ir::Expression& part) {
        if (part.op == ir::Expression::Op::Load && is_temporary(*part.operands[0]))
          open.emplace_back(part.operands[0]->number, edge.source);
      });
    }
  }
  while (!open.empty()) {
    const auto [id, node] = open.back();
    open.pop_back();
    if (!live_at_[id].insert(node).second) continue;
    for (const Flat::Edge* edge : incoming[node]) {
      if (!sets(edge->instruction, id, flat_.objects[id])) open.emplace_back(id, edge->source);
    }
  }
}

bool Leaks::is_live(ir::ObjectId id, ir::NodeId node) const {
  return !live_at_.contains(id) || live_at_.at(id).contains(node);
}

Scalar Leaks::one_if(Term condition) const {
  return arithmetic_.choose(condition, arithmetic_.number(1), arithmetic_.number(0));
}

void Leaks::add(Term variable, const Scalar& amount, Effect& effect) const {
  effect.updates[variable] =
      arithmetic_.plus(arithmetic_.any(kAddress, effect.latest(variable)), amount).term;
}

Term Leaks::is_watched_itself(ir::ObjectId id, Term target) const {
  return marks_.contains(id) ? objects_.get(marks_.at(id), id, target) : kFalse;
}

Term Leaks::is_watched(ir::ObjectId holder, Term target) const {
  std::vector<Term> cases;
  for (const ir::ObjectId id : points_to_.held_by(holder)) {
    if (marks_.contains(id))
      cases.push_back(ctx_.all({objects_.is_in(id, target), is_watched_itself(id, target)}));
  }
  return ctx_.any(cases);
}

void Leaks::start(Effect& effect) const {
  std::vector<Term> zeroed;
  for (const std::optional<Term>& variable : {allocated_, watched_, in_callers_}) {
    if (variable) zeroed.push_back(*variable);
  }
  std::ranges::copy(marks_ | std::views::values, std::back_inserter(zeroed));
  for (const ir::ObjectId id : holders_) {
    for (const bool arrays : {false, true})
      std::ranges::copy(storage_[id].targets(arrays), std::back_inserter(zeroed));
    if (counts(id))
      zeroed.insert(zeroed.end(), {counts_.at(id).own, counts_.at(id).all.value_or(counts_.at(id).own)});
  }
  for (const Term variable : zeroed) effect.updates[variable] = zero_of(ctx_, variable);
}

void Leaks::note_birth(ir::ObjectId id, Term target, Effect& effect) const {
  if (counts(id) && !flat_.objects[id].is_many()) {
    effect.updates[counts_.at(id).own] = arithmetic_.number(0).term;
    for (const Term targets : storage_[id].targets(true)) effect.updates[targets] = zero_of(ctx_, targets);
  }
  if (allocated_ && flat_.objects[id].kind == Flat::Object::Kind::Heap)
    add(*allocated_, arithmetic_.number(1), effect);
  if (!marks_.contains(id)) return;
  const Term watches =
      ctx_.all({effect.choose("watch", Sort::boolean()),
                arithmetic_.at_most(arithmetic_.number(0), arithmetic_.any(kAddress, *watched_))});
  objects_.set(marks_.at(id), id, target, watches, kTrue, effect);
  effect.set_if(watches, *watched_, target);
}

void Leaks::note_store(ir::ObjectId id, Term target, std::span<const Storage::Retargeted> changes,
                       Effect& effect) const {
  if (!counts(id) || changes.empty()) return;
  Scalar gain = arithmetic_.number(0);
  for (const auto& [when, before, after] : changes) {
    gain = arithmetic_.plus(gain, arithmetic_.minus(one_if(ctx_.all({when, is_watched(id, after)})),
                                                    one_if(ctx_.all({when, is_watched(id, before)}))));
  }
  const auto& [own, all] = counts_.at(id);
  objects_.set(own, id, target,
               arithmetic_.plus(arithmetic_.any(kAddress, objects_.get(own, id, target)), gain).term, kTrue,
               effect);
  if (all) add(*all, arithmetic_.choose(is_watched_itself(id, target), arithmetic_.number(0), gain), effect);
}

void Leaks::require_no_part_of(Term overwritten, Term when, Effect& effect) const {
  if (overwritten.is_true()) return;
  const Term is_lost =
      ctx_.all({when, ctx_.eq(overwritten, *watched_),
                arithmetic_.at_most(arithmetic_.number(1), arithmetic_.any(kAddress, *watched_))});
  effect.supported_if(ctx_.negate(is_lost), "whether a write to part of a pointer leaks its object");
}

void Leaks::note_death(ir::ObjectId id, Term target, Term when, Effect& effect) const {
  if (allocated_ && flat_.objects[id].kind == Flat::Object::Kind::Heap)
    add(*allocated_, arithmetic_.minus(arithmetic_.number(0), one_if(when)), effect);
  if (watched_)
    effect.set_if(ctx_.all({when, is_watched_itself(id, target)}), *watched_, arithmetic_.number(-1).term);
  if (!holders_.contains(id) || live_at_.contains(id)) return;
  for (const Term variable : storage_[id].targets(false))
    effect.set_if(when, variable, zero_of(ctx_, variable));
  if (!counts(id)) return;
  const auto& [own, all] = counts_.at(id);
  const Scalar held = arithmetic_.any(kAddress, objects_.get(own, id, target));
  if (all)
    add(*all, arithmetic_.choose(when, arithmetic_.minus(arithmetic_.number(0), held), arithmetic_.number(0)),
        effect);
  objects_.set(own, id, target, arithmetic_.number(0).term, when, effect);
}

void Leaks::note_death_of_all(ir::ObjectId id, Effect& effect) const {
  if (counts(id)) effect.updates[counts_.at(id).all.value()] = arithmetic_.number(0).term;
}

void Leaks::give_up(Effect& effect) const {
  if (watched_) effect.updates[*watched_] = arithmetic_.number(-1).term;
}

std::optional<InstanceId> Leaks::procedure_of(ir::ObjectId id) const {
  const auto instance = flat_.objects[id].shown.instance;
  return instance ? std::optional(flat_.instances[*instance].procedure) : std::nullopt;
}

Scalar Leaks::pointers_in(ir::ObjectId id) const {
  Scalar sum = counts(id) ? arithmetic_.any(kAddress, counts_.at(id).all.value_or(counts_.at(id).own))
                          : arithmetic_.number(0);
  for (const Term target : storage_[id].targets(false))
    sum = arithmetic_.plus(sum, one_if(is_watched(id, target)));
  return sum;
}

Term Leaks::holds_none(ir::ObjectId id) const {
  std::vector<Term> none;
  if (counts(id))
    none.push_back(
        arithmetic_.is(arithmetic_.any(kAddress, counts_.at(id).all.value_or(counts_.at(id).own)), 0));
  for (const Term target : storage_[id].targets(false)) none.push_back(ctx_.negate(is_watched(id, target)));
  return ctx_.any({flat_.objects[id].is_many() ? kFalse : is_watched_itself(id, {}), ctx_.all(none)});
}

void Leaks::note_call(const Flat::Edge& call, int sign, Effect& effect) const {
  Scalar sum = arithmetic_.number(0);
  for (const ir::ObjectId id : holders_) {
    if (is_saved(id) && procedure_of(id) == flat_.instances[call.step.instance].procedure &&
        is_live(id, call.target))
      sum = arithmetic_.plus(sum, pointers_in(id));
  }
  add(*in_callers_, sign > 0 ? sum : arithmetic_.minus(arithmetic_.number(0), sum), effect);
}

void Leaks::require_none_lost(ir::NodeId node, InstanceId instance, Effect& effect) const {
  if (!watched_) return;
  std::vector<Term> is_lost{arithmetic_.at_most(arithmetic_.number(1), arithmetic_.any(kAddress, *watched_))};
  if (in_callers_) is_lost.push_back(arithmetic_.is(arithmetic_.any(kAddress, *in_callers_), 0));
  for (const ir::ObjectId id : holders_) {
    if (is_live(id, node) && (!is_saved(id) || procedure_of(id) == flat_.instances[instance].procedure))
      is_lost.push_back(holds_none(id));
  }
  const Term none = arithmetic_.number(0).term;
  effect.defined_if(ctx_.negate(ctx_.all(is_lost)), ir::Fault::Lost,
                    Lowered::Culprit{*watched_, none, none, none});
}

void Leaks::require_all_freed(Effect& effect) const {
  if (allocated_)
    effect.defined_if(arithmetic_.is(arithmetic_.any(kAddress, *allocated_), 0), ir::Fault::NotFreed);
}

std::vector<Term> Leaks::variables_of(ir::ObjectId id) const {
  return counts(id) ? std::vector{counts_.at(id).own} : std::vector<Term>();
}

bool Leaks::is_saved(ir::ObjectId id) const {
  return flat_.objects[id].kind == Flat::Object::Kind::Variable && procedure_of(id).value_or(0) != 0;
}

}  // namespace hone::c::detail
