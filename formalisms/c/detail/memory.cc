#include "hone/formalisms/c/detail/memory.h"

#include <algorithm>

namespace hone::c::detail {
namespace {

using Sum = Arithmetic::Sum;

/// So many objects can come from one allocation, and each of them can be so large.
constexpr std::int64_t kMostObjects = std::int64_t{1} << 31;
constexpr std::int64_t kLargestOfMany = std::int64_t{1} << 32;

}  // namespace

Memory::Memory(Arithmetic& arithmetic, Variables& variables, const ir::Unit& unit, const Flat& flat,
               Lowered& lowered)
    : arithmetic_(arithmetic),
      ctx_(arithmetic.ctx()),
      flat_(flat),
      pointer_bits_(unit.pointer_bits),
      is_modular_(unit.is_modular),
      points_to_(unit, flat) {
  const Sort number_sort = arithmetic.sort(kAddress);
  std::int64_t pools = 0;
  for (ir::ObjectId id = 0; id < flat.objects.size(); ++id) {
    const Flat::Object& given = flat.objects[id];
    const PointsTo::Use& use = points_to_.use(id);
    Object& object =
        objects_.emplace_back(Object{{arithmetic, variables, given, id, use}, id + 1, 0, given.size});
    if (id == Flat::kExternal) object.fixed_size = kLargestOfMany;
    const auto bookkeeping = [&](const char* what, Sort sort) {
      return variables.add(given.shown.name + what, sort, {.object = id}, false);
    };
    if (given.many) {
      constexpr std::int64_t widest_scalar = 16;
      object.id = ++pools * kMostObjects;
      object.stride =
          ((std::min(object.fixed_size.value_or(kLargestOfMany), kLargestOfMany) / widest_scalar) + 1) *
          widest_scalar;
      object.made = bookkeeping("@made", number_sort);
    }
    if (!object.fixed_size || (use.freed && given.kind == Flat::Object::Kind::Allocation))
      object.size =
          bookkeeping("@size", given.many ? ctx_.array_sort(number_sort, number_sort) : number_sort);
    lowered.objects.push_back(given.shown);
    lowered.objects.back().id = object.id;
    lowered.objects.back().stride = object.stride;
  }
}

Scalar Memory::pointer(const Scalar& offset, Term target) const {
  return {{ir::Type::Kind::Pointer, pointer_bits_}, offset.term, offset.low, offset.high, target};
}

Scalar Memory::address(ir::ObjectId object) const {
  return pointer(number(0), number(objects_[object].id).term);
}

Scalar Memory::null() const { return pointer(number(0), number(0).term); }

Term Memory::is_in(const Object& object, const Scalar& pointer) const {
  const Scalar id = arithmetic_.any(kAddress, pointer.target);
  return object.made ? arithmetic_.within(id, object.id, object.id + kMostObjects - 1)
                     : arithmetic_.equal(id, number(object.id));
}

Scalar Memory::ordinal(const Object& object, const Scalar& pointer) const {
  return arithmetic_.fitting(Sum::Subtract, arithmetic_.any(kAddress, pointer.target), number(object.id));
}

Scalar Memory::size_of(const Object& object, const Scalar& pointer) const {
  if (!object.size) return number(object.fixed_size.value_or(0));
  return arithmetic_.any(kAddress, object.made
                                       ? ctx_.make(Op::Select, {*object.size, ordinal(object, pointer).term})
                                       : *object.size);
}

Term Memory::is_within(const Object& object, const Scalar& pointer, ir::Type type) const {
  const Scalar offset = offset_of(pointer);
  if (object.storage.has_leaves()) return object.storage.is_leaf(offset, type);
  if (!object.size) return arithmetic_.within(offset, 0, object.fixed_size.value_or(0) - type.bytes());
  const Scalar last = arithmetic_.fitting(Sum::Subtract, size_of(object, pointer), number(type.bytes()));
  return ctx_.all({arithmetic_.at_most(number(0), offset), arithmetic_.at_most(offset, last)});
}

Scalar Memory::storage_offset(const Object& object, const Scalar& pointer) const {
  if (!object.made) return offset_of(pointer);
  const Scalar start = arithmetic_.fitting(Sum::Multiply, ordinal(object, pointer), number(object.stride));
  return arithmetic_.fitting(Sum::Add, start, offset_of(pointer));
}

std::vector<Memory::Access> Memory::accesses(const Place& place, ir::Type type, Effect& effect) const {
  const Scalar& pointer = place.pointer;
  const Term nowhere = arithmetic_.equal(arithmetic_.any(kAddress, pointer.target), number(0));
  if (place.targets.integer) {
    // A small address is a member of a struct behind a null pointer.
    constexpr std::int64_t first_page = 4096;
    effect.supported_if(ctx_,
                        ctx_.implies(nowhere, arithmetic_.within(offset_of(pointer), 0, first_page - 1)),
                        "an access through an address that was an integer");
  }
  effect.defined_if(ctx_, ctx_.negate(nowhere), "null dereference", check_for(place.targets, Check::Null));
  std::vector<Access> found;
  std::vector<Term> valid;
  for (const ir::ObjectId id : place.targets.objects) {
    const Object& object = objects_[id];
    const Term when = is_in(object, pointer);
    valid.push_back(ctx_.all({when, is_within(object, pointer, type)}));
    if (valid.back().is_false()) continue;
    found.push_back({&object, when, storage_offset(object, pointer)});
  }
  effect.defined_if(ctx_, ctx_.any(valid), "access outside an object",
                    check_for(place.targets, Check::Bounds));
  if (found.size() == 1) found[0].when = kTrue;
  return found;
}

Scalar Memory::load(const Place& place, ir::Type type, Effect& effect) const {
  std::optional<Scalar> result;
  for (const auto& [object, when, offset] : accesses(place, type, effect)) {
    const Scalar value = object->storage.load(offset, type, when, effect);
    result = result ? arithmetic_.choose(when, value, *result) : value;
  }
  if (!result) result = type.kind == ir::Type::Kind::Pointer ? null() : arithmetic_.constant(type, 0);
  result->type = type;
  return *result;
}

void Memory::store(const Place& place, const Scalar& value, Effect& effect) const {
  for (const auto& [object, when, offset] : accesses(place, value.type, effect))
    object->storage.store(offset, value, when, effect);
}

void Memory::start(Effect& effect) const {
  for (ir::ObjectId id = 0; id < objects_.size(); ++id) {
    const Object& object = objects_[id];
    if (object.made) effect.updates[*object.made] = number(0).term;
    if (!flat_.objects[id].starts_assigned || object.made) object.storage.settle(effect);
  }
  // No id is used twice, so what is zeroed at all can be zeroed now.
  for (const Flat::Edge& edge : flat_.edges) {
    const ir::Instruction& instruction = edge.instruction;
    if (instruction.kind == ir::Instruction::Kind::Allocate && instruction.zeroed &&
        objects_[instruction.number].made)
      objects_[instruction.number].storage.zero(effect);
  }
}

Scalar Memory::create(ir::ObjectId id, const std::optional<Scalar>& size, bool zeroed, Effect& effect) const {
  const Object& object = objects_[id];
  Scalar bytes = number(object.fixed_size.value_or(0));
  if (size) {
    const Number largest = object.made ? kLargestOfMany : Arithmetic::greatest(kAddress) / 2;
    effect.defined_if(ctx_, arithmetic_.within(*size, 0, largest.floor()), "allocation past the limits",
                      std::nullopt);
    bytes = arithmetic_.convert(*size, kAddress);
  }
  if (!object.made) {
    if (object.size) effect.updates[*object.size] = bytes.term;
    if (zeroed) {
      object.storage.zero(effect);
    } else {
      object.storage.scramble(kTrue, true, effect);
    }
    return address(id);
  }
  const Scalar made = arithmetic_.any(kAddress, *object.made);
  effect.defined_if(ctx_, arithmetic_.at_most(made, number(kMostObjects - 1)), "allocation past the limits",
                    std::nullopt);
  effect.updates[made.term] = arithmetic_.fitting(Sum::Add, made, number(1)).term;
  if (object.size) effect.updates[*object.size] = ctx_.make(Op::Store, {*object.size, made.term, bytes.term});
  return pointer(number(0), arithmetic_.fitting(Sum::Add, made, number(object.id)).term);
}

Scalar Memory::size(const Place& place, Effect& effect) const {
  Scalar result = number(0);
  std::vector<Term> known;
  for (const ir::ObjectId id : place.targets.objects) {
    if (flat_.objects[id].kind != Flat::Object::Kind::Allocation) continue;
    known.push_back(is_in(objects_[id], place.pointer));
    result = arithmetic_.choose(known.back(), size_of(objects_[id], place.pointer), result);
  }
  effect.supported_if(ctx_,
                      ctx_.all({ctx_.any(known), arithmetic_.equal(offset_of(place.pointer), number(0))}),
                      "resizing what the program has not allocated");
  return result;
}

void Memory::free(const Place& place, Effect& effect) const {
  for (const ir::ObjectId id : place.targets.objects) {
    const Object& object = objects_[id];
    if (!object.size || flat_.objects[id].kind != Flat::Object::Kind::Allocation) continue;
    const Term freed = is_in(object, place.pointer);
    const Term index = ordinal(object, place.pointer).term;
    const Term size = ctx_.ite(freed, number(0).term,
                               object.made ? ctx_.make(Op::Select, {*object.size, index}) : *object.size);
    effect.updates[*object.size] = object.made ? ctx_.make(Op::Store, {*object.size, index, size}) : size;
  }
}

void Memory::scramble(const std::map<ir::ObjectId, Term>& reached, Effect& effect) const {
  for (const auto& [id, when] : reached) {
    const bool is_literal = flat_.objects[id].shown.name.ends_with('"');
    if (!is_literal) objects_[id].storage.scramble(when, false, effect);
  }
}

void Memory::clobber(const Place& place, Effect& effect) const {
  std::map<ir::ObjectId, Term> reached;
  for (const ir::ObjectId direct : place.targets.objects) {
    std::set<ir::ObjectId> objects = points_to_.beyond({direct});
    objects.insert(direct);
    for (const ir::ObjectId id : objects) {
      Term& when = reached.try_emplace(id, kFalse).first->second;
      when = ctx_.any({when, is_in(objects_[direct], place.pointer)});
    }
  }
  scramble(reached, effect);
}

bool Memory::reach_is_exact(const Place& place) const {
  return std::ranges::all_of(place.targets.objects, [&](ir::ObjectId direct) {
    std::set<ir::ObjectId> further = points_to_.beyond({direct});
    further.erase(direct);
    further.erase(Flat::kExternal);
    return !objects_[direct].made && further.empty();
  });
}

void Memory::scramble_at(ir::ObjectId id, const Scalar& pointer, Effect& effect) const {
  const Object& object = objects_[id];
  for (const ir::Type type : points_to_.use(id).types) {
    if (type.kind != ir::Type::Kind::Signed && type.kind != ir::Type::Kind::Unsigned) continue;
    const Term chosen =
        effect.choose(ctx_, "written " + std::to_string(effect.choices.size()), arithmetic_.sort(type));
    effect.given(arithmetic_.is_value(type, chosen));
    object.storage.store(storage_offset(object, pointer), arithmetic_.any(type, chosen),
                         ctx_.all({is_in(object, pointer), is_within(object, pointer, type)}), effect);
  }
}

void Memory::clobber_surely(const Place& place, Effect& effect) const {
  constexpr int most_steps = 3;
  std::map<ir::ObjectId, Term> reached;
  const auto follow = [&](const Place& from, Term when) {
    for (const ir::ObjectId id : from.targets.objects) {
      if (objects_[id].made) continue;
      Term& known = reached.try_emplace(id, kFalse).first->second;
      known = ctx_.any({known, ctx_.all({when, is_in(objects_[id], from.pointer)})});
    }
  };
  follow(place, kTrue);
  for (int step = 0; step < most_steps; ++step) {
    for (const auto& [id, when] : std::map(reached)) {
      for (const Term target : objects_[id].storage.scalar_targets())
        follow({pointer(number(0), target), points_to_.use(id).stored}, when);
    }
  }
  scramble(reached, effect);
  for (const ir::ObjectId id : place.targets.objects) {
    if (objects_[id].made) scramble_at(id, place.pointer, effect);
  }
}

std::vector<Term> Memory::variables_of(ir::ObjectId id) const {
  std::vector<Term> result = objects_[id].storage.variables();
  if (const auto size = objects_[id].size) result.push_back(*size);
  return result;
}

}  // namespace hone::c::detail
