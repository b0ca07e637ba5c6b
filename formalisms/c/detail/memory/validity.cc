// The conditions under which an access or a `free` is defined.

#include <algorithm>

#include "hone/formalisms/c/detail/memory/memory.h"

namespace hone::c::detail {
namespace {

using ir::Fault;

constexpr const char* kUnknownExtent =
    "an access to memory from outside the program, whose extent is not known";

constexpr const char* kOwnOrForeign = "whether a pointer to the function's own memory has come from outside";

bool is_from_outside(const Targets& targets) { return targets.objects.contains(Flat::kExternal); }

}  // namespace

Lowered::Culprit Memory::culprit(const Place& place, const Scalar& bytes, Effect& effect) const {
  Scalar size = arithmetic_.number(0);
  for (const auto& [id, offsets] : place.targets.objects)
    size = arithmetic_.choose(objects_.is_in(id, place.pointer.target),
                              objects_.size(id, place.pointer.target, effect), size);
  return {place.pointer.target, place.pointer.term, size.term, bytes.term};
}

Term Memory::is_within(ir::ObjectId id, const Scalar& pointer, const Scalar& bytes, Effect& effect) const {
  if (flat_.objects[id].kind == Flat::Object::Kind::Function) return kFalse;
  const Scalar last = arithmetic_.minus(objects_.size(id, pointer.target, effect), bytes);
  return ctx_.all({arithmetic_.at_most(arithmetic_.number(0), offset_of(pointer)),
                   arithmetic_.at_most(offset_of(pointer), last)});
}

Term Memory::comes_from_outside(const Place& place) const {
  std::vector<Term> cases;
  for (const auto& [id, offsets] : place.targets.objects) {
    if (!offsets.own || id == Flat::kExternal) cases.push_back(objects_.is_in(id, place.pointer.target));
  }
  return ctx_.all({ctx_.any(cases), ctx_.negate(lone_objects_.is_lone(place.pointer.target))});
}

/// A small address is a member of a struct behind a null pointer.
Term Memory::is_register(const Place& place) const {
  if (!place.is_volatile || !place.targets.integer) return kFalse;
  const Term is_small =
      arithmetic_.within(offset_of(place.pointer), 0, place.is_fixed_address ? 0 : Addresses::kPageBytes - 1);
  return ctx_.all({is_nowhere(place.pointer), ctx_.negate(ctx_.any({is_small, place.is_from_null}))});
}

/// A pointer from outside that cannot be followed is not the program's fault.
void Memory::require_known_extent(const Place& place, Term is_valid, Effect& effect) const {
  std::vector<Term> is_ours{is_valid};
  for (const auto& [id, offsets] : place.targets.objects) {
    // Between functions, a contract has to say how far a pointer can be moved.
    if (offsets.own || (is_modular_ && offsets.moved && id == Flat::kExternal))
      is_ours.push_back(objects_.is_in(id, place.pointer.target));
  }
  if (is_modular_) {
    effect.take_for_granted(ctx_.any(is_ours));
  } else if (!checks_.is_competition() && checks_.has(Fault::Bounds)) {
    effect.supported_if(ctx_.any(is_ours), kUnknownExtent);
  }
}

void Memory::require_no_number(const Place& place, Effect& effect) const {
  if (is_modular_ || place.is_volatile || checks_.is_competition() || !checks_.has(Fault::Null) ||
      !is_from_outside(place.targets))
    return;
  effect.supported_if(ctx_.implies(is_nowhere(place.pointer), arithmetic_.is(offset_of(place.pointer), 0)),
                      kUnknownExtent);
}

void Memory::require_span(const Place& place, const Scalar& bytes, Effect& effect) const {
  const Scalar& pointer = place.pointer;
  const Lowered::Culprit access = culprit(place, bytes, effect);
  const Term nowhere = is_nowhere(pointer);
  effect.defined_if(ctx_.negate(place.is_from_null), Fault::Null);
  const bool is_a_wild_access =
      checks_.is_competition() && checks_.has(Fault::Null) && place.targets.objects.empty();
  if (place.targets.integer && !is_a_wild_access) {
    effect.supported_if(
        ctx_.implies(nowhere, arithmetic_.within(offset_of(pointer), 0, Addresses::kPageBytes - 1)),
        "an access through an address that was an integer");
  }
  // Harnesses with threads let such a pointer stand for one to another thread's data.
  if (checks_.is_competition() && !checks_.has(Fault::Null) && !flat_.threads.empty() &&
      place.targets.objects.empty())
    effect.supported_if(arithmetic_.within(offset_of(pointer), 0, Addresses::kPageBytes - 1),
                        "an access through a pointer that was never set");
  const Term is_own =
      is_modular_ && is_from_outside(place.targets) ? outside_nulls_.is_own(place.targets, effect) : kTrue;
  if (!is_own.is_false()) effect.defined_if(ctx_.negate(ctx_.all({nowhere, is_own})), Fault::Null);
  std::vector<Term> valid;
  for (const auto& [id, offsets] : place.targets.objects) {
    const Term when = objects_.is_in(id, pointer.target);
    const Term is_alive = objects_.is_alive(id, pointer.target);
    const Fault fault = flat_.objects[id].kind == Flat::Object::Kind::Heap ? Fault::Freed : Fault::Scope;
    if (is_modular_ && !offsets.own) effect.take_for_granted(ctx_.implies(when, is_alive));
    if (is_modular_ && offsets.own && offsets.foreign && id != Flat::kExternal)
      effect.supported_if(ctx_.implies(when, ctx_.all({is_alive, is_within(id, pointer, bytes, effect)})),
                          kOwnOrForeign);
    effect.defined_if(ctx_.implies(when, is_alive), fault, access);
    if (id == Flat::kExternal)
      effect.defined_if(ctx_.negate(lone_objects_.is_freed(pointer.target)), Fault::Freed, access);
    valid.push_back(ctx_.all({when, is_within(id, pointer, bytes, effect)}));
  }
  if (is_from_outside(place.targets)) require_known_extent(place, ctx_.any(valid), effect);
  effect.defined_if(ctx_.any(valid), Fault::Bounds, access);
  if (pointer.end.is_true()) return;
  const Scalar end = arithmetic_.tag(pointer.end);
  effect.defined_if(
      ctx_.any({arithmetic_.is(end, 0),
                ctx_.all({arithmetic_.at_most(arithmetic_.tag(pointer.start), offset_of(pointer)),
                          arithmetic_.at_most(offset_of(pointer), arithmetic_.minus(end, bytes))})}),
      Fault::Member, access);
}

/// Whether some of the bytes from an offset on, in something of this shape at 0, are constant.
Term Memory::is_const(const ir::Shape& shape, const Scalar& offset, const Scalar& bytes) const {
  if (!shape.has_const) return kFalse;
  const Scalar size =
      arithmetic_.number(shape.size == 0 ? objects_.largest() : static_cast<std::int64_t>(shape.size));
  const Scalar end = arithmetic_.plus(offset, bytes);
  const Term meets = ctx_.negate(
      ctx_.any({arithmetic_.at_most(size, offset), arithmetic_.at_most(end, arithmetic_.number(0))}));
  std::vector<Term> parts{Term::truth(shape.is_const)};
  if (shape.element && shape.element->size > 0 && !shape.is_const) {
    const Scalar each = arithmetic_.number(static_cast<std::int64_t>(shape.element->size));
    const Scalar within = arithmetic_.choose(arithmetic_.at_most(offset, arithmetic_.number(0)), offset,
                                             arithmetic_.remainder(offset, each));
    parts.push_back(is_const(*shape.element, within, bytes));
    parts.push_back(ctx_.all(
        {arithmetic_.at_most(
             arithmetic_.plus(arithmetic_.minus(offset, within), arithmetic_.plus(each, each)), size),
         is_const(*shape.element, arithmetic_.minus(within, each), bytes)}));
  }
  for (const ir::Shape::Member& member : shape.members)
    parts.push_back(is_const(
        *member.shape,
        arithmetic_.minus(offset, arithmetic_.number(static_cast<std::int64_t>(member.offset))), bytes));
  return ctx_.all({meets, ctx_.any(parts)});
}

void Memory::require_writable(const Place& place, const Scalar& bytes, Effect& effect) const {
  for (const auto& [id, offsets] : place.targets.objects) {
    const Flat::Object& object = flat_.objects[id];
    if (!object.is_literal && (!object.shown.shape || !object.shown.shape->has_const)) continue;
    const Term hits = ctx_.all({objects_.is_in(id, place.pointer.target),
                                object.is_literal || object.shown.shape->is_const
                                    ? kTrue
                                    : is_const(*object.shown.shape, offset_of(place.pointer), bytes)});
    if (!offsets.own) effect.take_for_granted(ctx_.negate(hits));
    if (is_modular_ && is_from_outside(place.targets)) effect.supported_if(ctx_.negate(hits), kOwnOrForeign);
    effect.defined_if(ctx_.negate(hits), object.is_literal ? Fault::Literal : Fault::Const,
                      culprit(place, bytes, effect));
  }
}

void Memory::require_aligned(const Place& place, std::int64_t alignment, Effect& effect) const {
  if (!checks_.has(Fault::Alignment)) return;
  std::vector<Term> holds;
  for (const auto& [id, offsets] : place.targets.objects) {
    Scalar address = offset_of(place.pointer);
    if (alignment_needs_address(flat_.objects[id], offsets, alignment)) {
      address = addresses_.to_number(place.pointer, {{{id, offsets}}}, effect);
    } else if (!offsets.own || offsets.at.is_multiple_of(alignment)) {
      continue;
    }
    const Term is_aligned =
        ctx_.implies(objects_.is_in(id, place.pointer.target), arithmetic_.is_multiple(address, alignment));
    // Then it turns on the type that the pointer has come with, which is not known here.
    if (is_modular_ && !offsets.own && offsets.at.is_multiple_of(alignment))
      effect.supported_if(is_aligned, "the alignment of a pointer from outside that is cast and moved");
    if (is_modular_ && offsets.own && is_from_outside(place.targets))
      effect.supported_if(is_aligned, kOwnOrForeign);
    holds.push_back(is_aligned);
  }
  if (place.targets.integer && !is_from_outside(place.targets))
    holds.push_back(ctx_.implies(is_nowhere(place.pointer),
                                 arithmetic_.is_multiple(offset_of(place.pointer), alignment)));
  if (!holds.empty())
    effect.defined_if(ctx_.all(holds), Fault::Alignment,
                      culprit(place, arithmetic_.number(alignment), effect));
}

Scalar Memory::extent(const Place& place, Effect& effect, bool counts_dead) const {
  const Scalar none = arithmetic_.number(0);
  const Scalar offset = offset_of(place.pointer);
  Scalar end = none;
  for (const auto& [id, offsets] : place.targets.objects) {
    const Term target = place.pointer.target;
    end =
        arithmetic_.choose(ctx_.all({objects_.is_in(id, target),
                                     counts_dead ? kTrue
                                                 : ctx_.all({objects_.is_alive(id, target),
                                                             ctx_.negate(lone_objects_.is_freed(target))})}),
                           objects_.size(id, target, effect), end);
  }
  const Scalar member = arithmetic_.tag(place.pointer.end);
  end = arithmetic_.choose(ctx_.any({arithmetic_.is(member, 0), arithmetic_.at_most(end, member)}), end,
                           member);
  Scalar result =
      arithmetic_.choose(ctx_.all({arithmetic_.at_most(none, offset), arithmetic_.at_most(offset, end)}),
                         arithmetic_.minus(end, offset), none);
  result.low = std::clamp<Number>(result.low, 0, objects_.largest());
  result.high = std::clamp<Number>(result.high, 0, objects_.largest());
  return result;
}

Scalar Memory::inspect(const Place& place, ir::Expression::Aspect aspect, Effect& effect) const {
  using Aspect = ir::Expression::Aspect;
  const Term target = place.pointer.target;
  if (aspect == Aspect::Identity) return arithmetic_.tag(target);
  if (aspect == Aspect::Offset) return offset_of(place.pointer);
  std::vector<Term> is_known{is_nowhere(place.pointer)};
  std::vector<Term> holds;
  Scalar size = arithmetic_.number(0);
  for (const auto& [id, offsets] : place.targets.objects) {
    const Term when = is_known.emplace_back(objects_.is_in(id, target));
    const Flat::Object::Kind kind = flat_.objects[id].kind;
    if (aspect == Aspect::Size) size = arithmetic_.choose(when, objects_.size(id, target, effect), size);
    holds.push_back(
        ctx_.all({when, aspect == Aspect::IsAlive
                            ? objects_.is_alive(id, target)
                            : Term::truth(aspect == Aspect::IsNew ? flat_.objects[id].is_new
                                                                  : kind == Flat::Object::Kind::Heap)}));
    if (aspect == Aspect::IsAllocated && id == Flat::kExternal)
      effect.supported_if(ctx_.negate(when), "whether memory from outside was allocated");
  }
  // An answer would let an assumption drop the runs in which it happens to be valid.
  effect.supported_if(ctx_.any(is_known),
                      "asking about the object of a pointer that has not been given a value");
  return aspect == Aspect::Size ? size : arithmetic_.truth(ctx_.any(holds));
}

void Memory::free(const Place& place, Effect& effect) const {
  const Scalar& pointer = place.pointer;
  const Lowered::Culprit freed = culprit(place, arithmetic_.number(0), effect);
  const Term is_at_start = arithmetic_.is(offset_of(pointer), 0);
  require_no_number(place, effect);
  if (place.targets.is_computed())
    effect.supported_if(ctx_.implies(is_nowhere(pointer), is_at_start),
                        "freeing an address that was computed");
  std::vector<Term> is_allocated{is_nowhere(pointer)};
  std::vector<Term> is_ours{is_nowhere(pointer)};
  std::vector<Term> is_alive;
  for (const auto& [id, offsets] : place.targets.objects) {
    const Term when = objects_.is_in(id, pointer.target);
    if (offsets.own) is_ours.push_back(when);
    if (flat_.objects[id].kind != Flat::Object::Kind::Heap) continue;
    is_allocated.push_back(when);
    is_alive.push_back(ctx_.implies(when, objects_.is_alive(id, pointer.target)));
    leaks_->note_death(id, pointer.target, ctx_.all({when, is_alive.back()}), effect);
    objects_.end(id, pointer.target, when, effect);
  }
  if (is_from_outside(place.targets)) {
    effect.defined_if(ctx_.negate(lone_objects_.is_freed(pointer.target)), Fault::SecondFree, freed);
    lone_objects_.note_free(pointer.target, effect);
  }
  const bool may_be_foreign =
      is_from_outside(place.targets) && !checks_.is_competition() && checks_.has(Fault::InvalidFree);
  if (may_be_foreign && !is_modular_)
    effect.supported_if(ctx_.any(is_ours), "freeing memory from outside the program");
  effect.under(
      may_be_foreign && is_modular_ ? ctx_.all({ctx_.any(is_ours), ctx_.negate(is_nowhere(pointer))}) : kTrue,
      [&] {
        effect.defined_if(ctx_.all({ctx_.any(is_allocated), is_at_start}), Fault::InvalidFree, freed);
        effect.defined_if(ctx_.all(is_alive), Fault::SecondFree, freed);
        return true;
      });
}

}  // namespace hone::c::detail
