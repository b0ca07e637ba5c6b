#include "hone/formalisms/c/detail/memory/outside.h"

#include <algorithm>

namespace hone::c::detail {

namespace {

std::string name_of_function(const Flat::Object& function) {
  return function.shown.name.empty() ? "a function" : function.shown.name;
}

}  // namespace

using Reach = ir::Instruction::Reach;

Outside::Outside(Arithmetic& arithmetic, Variables& variables, const Memory& memory)
    : arithmetic_(arithmetic), ctx_(arithmetic.ctx()), memory_(memory), flat_(memory.flat()) {
  for (const Flat::Edge& edge : flat_.edges) {
    const ir::Instruction& call = edge.instruction;
    if (call.kind != ir::Instruction::Kind::Clobber || call.reach == Reach::Given) continue;
    note_kept(call, variables);
  }
  for (ir::ObjectId id = 0; id < flat_.objects.size(); ++id) {
    if (flat_.objects[id].linkage != ir::Object::Linkage::None) linked_.push_back(id);
  }
}

void Outside::note_kept(const ir::Instruction& call, Variables& variables) {
  for (std::size_t i = 0; i < call.operands.size(); ++i) {
    for (const auto& [id, offsets] : memory_.points_to().of(*call.operands[i]).objects) {
      if (flat_.objects[id].is_literal || id == Flat::kExternal) continue;
      if (std::cmp_greater_equal(i, call.number) && call.reach != Reach::Nothing) lent_.insert(id);
      if (!is_kept_.contains(id))
        is_kept_[id] = variables.add(flat_.objects[id].shown.name + "@kept", Sort::boolean(), {.object = id});
    }
  }
}

void Outside::start(Effect& effect) const {
  for (const auto& [id, is_kept] : is_kept_) effect.updates[is_kept] = kFalse;
}

void Outside::add(Reached& reached, ir::ObjectId id, Term when) const {
  if (when.is_false()) return;
  Term& known = reached.try_emplace(id, when).first->second;
  if (known != when) known = ctx_.any({known, when});
}

Term Outside::is_among(const Reached& reached, Term target) const {
  std::vector<Term> cases;
  for (const auto& [id, when] : reached)
    cases.push_back(ctx_.all({when, memory_.objects().is_in(id, target)}));
  return ctx_.any(cases);
}

bool Outside::can_change(ir::ObjectId id) const {
  return !flat_.objects[id].is_constant() && !memory_.storage(id).is_empty();
}

Outside::Reached Outside::at_most(const ir::Instruction& instruction,
                                  const std::vector<Memory::Place>& given) const {
  Reached roots;
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (instruction.reach == Reach::Given && std::cmp_greater_equal(i, instruction.number)) break;
    for (const auto& [id, offsets] : given[i].targets.objects)
      add(roots, id, memory_.objects().is_in(id, given[i].pointer.target));
  }
  if (instruction.reach >= Reach::Kept) {
    for (const auto& [id, is_kept] : is_kept_) add(roots, id, is_kept);
    add(roots, Flat::kExternal, kTrue);
  }
  if (instruction.reach == Reach::Everything) {
    for (const ir::ObjectId id : linked_) add(roots, id, kTrue);
  }
  Reached reached = roots;
  for (const auto& [root, when] : roots) {
    for (const ir::ObjectId id : memory_.points_to().closure({root})) {
      if (id != root) add(reached, id, when);
    }
  }
  return reached;
}

void Outside::follow(Reached& reached, ir::ObjectId id, Term target, Term when) const {
  if (!flat_.objects[id].is_many() || id == Flat::kExternal)
    add(reached, id, ctx_.all({when, memory_.objects().is_in(id, target)}));
}

void Outside::follow_held_pointers(Reached& reached) const {
  for (const auto& [holder, when] : Reached(reached)) {
    for (const Term target : memory_.storage(holder).targets(false)) {
      for (const ir::ObjectId id : memory_.points_to().held_by(holder)) {
        if (id != holder) follow(reached, id, target, when);
      }
    }
  }
}

Outside::Reached Outside::at_least(const ir::Instruction& instruction,
                                   const std::vector<Memory::Place>& given) const {
  Reached reached;
  for (const Memory::Place& place : std::span(given).first(instruction.number)) {
    for (const auto& [id, offsets] : place.targets.objects) follow(reached, id, place.pointer.target, kTrue);
  }
  if (instruction.reach >= Reach::Kept) {
    for (const auto& [id, is_kept] : is_kept_) {
      if (!lent_.contains(id) && !flat_.objects[id].repeats && !flat_.objects[id].is_many())
        add(reached, id, is_kept);
    }
    add(reached, Flat::kExternal, kTrue);
  }
  for (const ir::ObjectId id :
       instruction.reach == Reach::Everything ? std::span(linked_) : std::span<const ir::ObjectId>()) {
    if (flat_.objects[id].linkage == ir::Object::Linkage::ByName) add(reached, id, kTrue);
  }
  constexpr int most_steps = 3;
  for (int step = 0; step < most_steps; ++step) follow_held_pointers(reached);
  return reached;
}

void Outside::scramble_one_of_many(const Memory::Place& place, Effect& effect) const {
  for (const auto& [id, offsets] : place.targets.objects) {
    if (!flat_.objects[id].is_allocated() || !flat_.objects[id].is_many() || !can_change(id)) continue;
    const Term is_inside = arithmetic_.at_most(arithmetic_.number(1), memory_.extent(place, effect));
    memory_.storage(id).scramble_one(
        place.pointer, ctx_.all({memory_.objects().is_in(id, place.pointer.target), is_inside}), effect);
  }
}

void Outside::keep(const Memory::Place& place, Effect& effect) const {
  for (const auto& [id, offsets] : place.targets.objects) {
    if (is_kept_.contains(id))
      effect.set_if(memory_.objects().is_in(id, place.pointer.target), is_kept_.at(id), kTrue);
  }
}

Outside::Call Outside::call(const ir::Instruction& instruction, const std::vector<Memory::Place>& given,
                            const Effect& before) const {
  Call result{before, std::nullopt, before};
  for (const Memory::Place& place : given) {
    if (instruction.reach != Reach::Given) keep(place, result.surely);
  }
  if (instruction.reach == Reach::Nothing) return result;
  const Reached most = at_most(instruction, given);
  const auto reaches = [&](Term holder) { return is_among(most, holder); };
  memory_.lone_objects().note_outside_write(reaches, result.surely);
  memory_.outside_nulls().note_outside_write(reaches, result.surely);
  const Reached least = at_least(instruction, given);
  for (const auto& [id, when] : most) {
    if (flat_.objects[id].kind == Flat::Object::Kind::Function && instruction.reach != Reach::Given)
      result.refusal.supported_if(ctx_.negate(when),
                                  instruction.text + " calling back " + name_of_function(flat_.objects[id]));
    if (memory_.leaks().involves(id)) {
      result.refusal.supported_if(ctx_.negate(when),
                                  "whether " + instruction.text + " keeps or frees memory");
      memory_.leaks().give_up(result.surely);
    }
  }
  const auto is_open = [&](const auto& entry) {
    return can_change(entry.first) && (!least.contains(entry.first) || least.at(entry.first) != entry.second);
  };
  if (std::ranges::any_of(most, is_open)) {
    result.perhaps = result.surely;
    for (const auto& [id, when] : most) {
      if (can_change(id)) memory_.storage(id).scramble(when, *result.perhaps);
    }
  }
  for (const auto& [id, when] : least) {
    if (can_change(id)) memory_.storage(id).scramble(when, result.surely);
  }
  for (const Memory::Place& place : std::span(given).first(instruction.number))
    scramble_one_of_many(place, result.surely);
  return result;
}

}  // namespace hone::c::detail
