#include "hone/formalisms/c/detail/points_to.h"

#include <algorithm>

namespace hone::c::detail {
namespace {

using Operator = ir::Expression::Op;
using InstructionKind = ir::Instruction::Kind;

bool is_pointer(ir::Type type) { return type.kind == ir::Type::Kind::Pointer; }

bool merge(PointsTo::Targets& into, const PointsTo::Targets& more) {
  const auto before = std::pair(into.objects.size(), into.integer);
  into.objects.insert(more.objects.begin(), more.objects.end());
  into.integer = into.integer || more.integer;
  return before != std::pair(into.objects.size(), into.integer);
}

}  // namespace

PointsTo::PointsTo(const ir::Unit& unit, const Flat& flat)
    : uses_(flat.objects.size()), anything_{{Flat::kExternal}} {
  for (const Flat::Edge& edge : flat.edges) {
    if (edge.instruction.kind == InstructionKind::Allocate) anything_.objects.insert(edge.instruction.number);
    if (edge.instruction.kind != InstructionKind::Call)
      for_each_escape(unit, edge.instruction, [&](ir::ObjectId id) { anything_.objects.insert(id); });
  }
  for (const ir::ObjectId id : anything_.objects) {
    const Flat::Object& object = flat.objects[id];
    const bool is_static = object.kind == Flat::Object::Kind::Variable && !object.shown.instance &&
                           !object.shown.name.ends_with('"');
    if (unit.is_modular && is_static) given_.objects.insert(id);
  }
  uses_[Flat::kExternal].stored = given_;
  for (const Flat::Edge& edge : flat.edges) {
    // The pointers in an object that is defined elsewhere lead there too.
    if (const ir::Instruction& instruction = edge.instruction;
        instruction.kind == InstructionKind::Declare && !instruction.zeroed &&
        !flat.objects[instruction.number].shown.instance)
      uses_[instruction.number].stored = unit.is_modular ? given_ : anything_;
  }
  solve(flat);
}

void PointsTo::solve(const Flat& flat) {
  for (bool changed = true; changed;) {
    changed = false;
    for (const Flat::Edge& edge : flat.edges) changed = flow(edge.instruction) || changed;
    if (changed) continue;
    for (const Flat::Edge& edge : flat.edges) note(edge.instruction);
    changed = spread_punning();
    for (const Flat::Edge& edge : flat.edges) changed = clobber(edge.instruction) || changed;
  }
}

/// A pointer that is read as another type changes the view of its target without a cast, and one that is made
/// of bytes may have been an integer.
bool PointsTo::spread_punning() {
  std::set<ir::ObjectId> punned;
  for (ir::ObjectId id = 0; id < uses_.size(); ++id) {
    if (uses_[id].punned) punned.insert(id);
  }
  punned.merge(beyond(punned));
  for (const ir::ObjectId id : punned) uses_[id].punned = true;
  return store(punned, {{}, true});
}

bool PointsTo::clobber(const ir::Instruction& instruction) {
  if (instruction.kind != InstructionKind::Clobber) return false;
  std::set<ir::ObjectId> reached = of(*instruction.operands[0]).objects;
  reached.merge(beyond(reached));
  std::erase_if(reached, [&](ir::ObjectId id) { return std::ranges::none_of(uses_[id].types, is_pointer); });
  // It can store what it is given, and what is its own.
  Targets known{reached};
  for (const ir::Value& given : instruction.operands) known.objects.merge(of(*given).objects);
  known.objects.insert(Flat::kExternal);
  return store(reached, known);
}

PointsTo::Targets PointsTo::of(const ir::Expression& pointer) const {
  Targets result;
  if (!is_pointer(pointer.type)) return result;
  switch (pointer.op) {
    case Operator::Address: return {{static_cast<ir::ObjectId>(pointer.number)}};
    case Operator::Constant: return {{}, pointer.digits != "0"};
    case Operator::Load:
      for (const ir::ObjectId id : of(*pointer.operands[0]).objects) merge(result, uses_[id].stored);
      return result;
    default:
      result.integer = pointer.op == Operator::Convert && !is_pointer(pointer.operands[0]->type);
      for (const ir::Value& operand : pointer.operands) merge(result, of(*operand));
      return result;
  }
}

std::set<ir::ObjectId> PointsTo::beyond(const std::set<ir::ObjectId>& objects) const {
  std::set<ir::ObjectId> found;
  for (std::vector<ir::ObjectId> open(objects.begin(), objects.end()); !open.empty();) {
    const Use& use = uses_[open.back()];
    open.pop_back();
    for (const ir::ObjectId id : use.stored.objects) {
      if (found.insert(id).second) open.push_back(id);
    }
  }
  return found;
}

bool PointsTo::store(const std::set<ir::ObjectId>& into, const Targets& pointer) {
  bool changed = false;
  for (const ir::ObjectId id : into) changed = merge(uses_[id].stored, pointer) || changed;
  return changed;
}

bool PointsTo::flow(const ir::Instruction& instruction) {
  const auto written = [&] { return of(*instruction.operands[0]).objects; };
  switch (instruction.kind) {
    case InstructionKind::Store:
      return is_pointer(instruction.operands[1]->type) && store(written(), of(*instruction.operands[1]));
    case InstructionKind::Allocate:
      return store(written(), {{static_cast<ir::ObjectId>(instruction.number)}});
    case InstructionKind::Input:
      return is_pointer(instruction.type) && store(written(), instruction.text.empty() ? given_ : anything_);
    default: return false;
  }
}

void PointsTo::note_access(const ir::Expression& address, ir::Type type) {
  // An untyped byte overlaps what is typed, even in an object that is only ever viewed as characters.
  const bool untyped = is_pointer(type) && type.bytes() == 1;
  const std::set<ir::ObjectId> objects = of(address).objects;
  // A function without a body can have made a character pointer of any other, with no cast in sight.
  const bool cast_unseen = type.bits == 8 && objects.contains(Flat::kExternal);
  for (const ir::ObjectId id : objects) {
    uses_[id].types.insert(type);
    uses_[id].punned = uses_[id].punned || untyped || (cast_unseen && id != Flat::kExternal);
  }
}

void PointsTo::note(const ir::Expression& expression) {
  for (const ir::Value& operand : expression.operands) note(*operand);
  if (expression.op == Operator::Load) note_access(*expression.operands[0], expression.type);
  if (expression.op != Operator::View) return;
  for (const ir::ObjectId id : of(expression).objects) {
    Use& use = uses_[id];
    use.punned = use.punned || use.view.value_or(expression.number) != expression.number;
    use.view = expression.number;
  }
}

void PointsTo::note(const ir::Instruction& instruction) {
  for (const ir::Value& operand : instruction.operands) note(*operand);
  if (instruction.kind == InstructionKind::Store)
    note_access(*instruction.operands[0], instruction.operands[1]->type);
  if (instruction.kind == InstructionKind::Input) note_access(*instruction.operands[0], instruction.type);
  if (instruction.kind == InstructionKind::Allocate)
    note_access(*instruction.operands[0], instruction.operands[0]->type);
  if (instruction.kind != InstructionKind::Free) return;
  for (const ir::ObjectId id : of(*instruction.operands[0]).objects) uses_[id].freed = true;
}

}  // namespace hone::c::detail
