// The operators on pointers.

#include <algorithm>

#include "hone/formalisms/c/detail/expressions.h"

namespace hone::c::detail {
namespace {

using PointerOp = ir::Expression::Op;

bool is_unmoved(const ir::Expression& pointer) {
  return !pointer.is_derived_pointer() ||
         (pointer.op != PointerOp::Field && pointer.op != PointerOp::Offset &&
          is_unmoved(*pointer.operands[0]));
}

}  // namespace

Memory::Place Expressions::followed(const ir::Value& pointer) {
  Memory::Place found = place(pointer);
  if (is_unmoved(*pointer)) memory_.require_no_number(found, effect_);
  if (!found.is_volatile || !found.targets.integer) return found;
  ir::Value base = pointer;
  while (base->is_derived_pointer()) base = base->operands[0];
  found.is_fixed_address =
      (base->op == PointerOp::Convert ? base->operands[0] : base)->op == PointerOp::Constant;
  if (!found.is_fixed_address) {
    const Scalar start = value(base);
    found.is_from_null =
        ctx_.all({arithmetic_.is(arithmetic_.tag(start.target), 0), arithmetic_.is(offset_of(start), 0)});
  }
  return found;
}

Scalar Expressions::moved(Scalar pointer, const Scalar& bytes) {
  const Scalar offset = arithmetic_.plus(offset_of(pointer), bytes);
  pointer.term = offset.term;
  pointer.low = offset.low;
  pointer.high = offset.high;
  return pointer;
}

/// A count of bytes that is past all limits stays so.
Scalar Expressions::count_of_bytes(const ir::Value& expression) {
  const Scalar count = value(expression);
  const Number most = memory_.objects().largest();
  Scalar fitting = arithmetic_.convert(count, kAddress);
  const Term fits = arithmetic_.within(count, 0, most);
  if (fits.is_true()) return fitting;
  fitting.low = 0;
  fitting.high = most;
  return arithmetic_.choose(fits, fitting, arithmetic_.number(most + 1));
}

Scalar Expressions::within_member(Scalar pointer, std::int64_t bytes) {
  if (!memory_.checks().has(ir::Fault::Member)) return pointer;
  const Scalar start = offset_of(pointer);
  const Scalar end = arithmetic_.plus(start, arithmetic_.number(bytes));
  const Scalar old_start = arithmetic_.tag(pointer.start);
  const Scalar old_end = arithmetic_.tag(pointer.end);
  const Term is_free = arithmetic_.is(old_end, 0);
  pointer.start =
      ctx_.ite(ctx_.any({is_free, arithmetic_.at_most(old_start, start)}), start.term, old_start.term);
  pointer.end = ctx_.ite(ctx_.any({is_free, arithmetic_.at_most(end, old_end)}), end.term, old_end.term);
  return pointer;
}

Scalar Expressions::as_container(Scalar pointer, std::int64_t bytes) {
  if (bytes < 0) pointer.start = pointer.end = {};
  if (pointer.end.is_true() || bytes == 0) return pointer;
  const Scalar end = arithmetic_.plus(offset_of(pointer), arithmetic_.number(bytes));
  const Term holds_it = ctx_.all({arithmetic_.at_most(offset_of(pointer), arithmetic_.tag(pointer.start)),
                                  arithmetic_.at_most(arithmetic_.tag(pointer.end), end)});
  pointer.end = ctx_.ite(holds_it, arithmetic_.number(0).term, pointer.end);
  return pointer;
}

Scalar Expressions::derived(const ir::Expression& expression) {
  const ir::Value& from = expression.operands[0];
  Scalar pointer = value(from);
  const auto here = [&] { return Memory::Place{pointer, memory_.points_to().of(*from)}; };
  const bool moves_or_follows = expression.op == PointerOp::Field || expression.op == PointerOp::Offset ||
                                expression.op == PointerOp::Span;
  if (moves_or_follows && from->base().op != PointerOp::Address && is_unmoved(*from))
    memory_.require_no_number(here(), effect_);
  switch (expression.op) {
    case PointerOp::Field: return moved(pointer, arithmetic_.number(expression.number));
    case PointerOp::Member: return within_member(pointer, expression.number);
    case PointerOp::Whole:
    case PointerOp::Cast: return as_container(pointer, expression.number);
    case PointerOp::Aligned: memory_.require_aligned(here(), expression.number, effect_); return pointer;
    case PointerOp::Span:
    case PointerOp::Writable: {
      const Scalar bytes = count_of_bytes(expression.operands[1]);
      Memory::Place place = here();
      for (auto& [id, offsets] : place.targets.objects)
        offsets.moved = offsets.moved || expression.number != 0;
      effect_.under(ctx_.negate(arithmetic_.is(bytes, 0)), [&] {
        (memory_.*(expression.op == PointerOp::Span ? &Memory::require_span : &Memory::require_writable))(
            place, bytes, effect_);
        return true;
      });
      return pointer;
    }
    case PointerOp::Inside: {
      const Term is_alive = memory_.inspect(here(), ir::Expression::Aspect::IsAlive, effect_).term;
      const Scalar size = memory_.inspect(here(), ir::Expression::Aspect::Size, effect_);
      effect_.defined_if(ctx_.all({is_alive, arithmetic_.at_most(arithmetic_.number(0), offset_of(pointer)),
                                   arithmetic_.at_most(offset_of(pointer), size)}),
                         ir::Fault::PointerOverflow, memory_.culprit(here(), arithmetic_.number(0), effect_));
      return pointer;
    }
    case PointerOp::Offset: break;
    default: return pointer;
  }
  const ir::Expression& subscript = *expression.operands[1];
  const bool is_bounded = subscript.op == PointerOp::Bounded;
  Scalar index =
      arithmetic_.convert(value(is_bounded ? subscript.operands[0] : expression.operands[1]), kAddress);
  const Scalar scale = arithmetic_.number(expression.number);
  const auto culprit = [&](Term size) {
    return Lowered::Culprit{pointer.target,
                            moved(pointer, arithmetic_.fitting(Arithmetic::Sum::Multiply, index, scale)).term,
                            size, scale.term};
  };
  if (is_bounded && memory_.checks().stops_at(ir::Fault::Index)) {
    const Term inside = arithmetic_.within(index, 0, subscript.number - 1);
    effect_.defined_if(inside, ir::Fault::Index, culprit(memory_.culprit(here(), scale, effect_).size));
    if (!inside.is_false())
      index = {kAddress, index.term, std::max<Number>(index.low, 0),
               std::min<Number>(index.high, subscript.number - 1)};
  }
  // No object is this large, and a larger index could wrap around into one.
  const Number farthest =
      ((memory_.checks().is_competition() ? Number::power_of_two(60) : memory_.objects().largest()) /
       std::max<Number>(scale.low.abs(), 1))
          .floor();
  effect_.defined_if(arithmetic_.within(index, -farthest, farthest), ir::Fault::Bounds);
  return moved(pointer, arithmetic_.fitting(Arithmetic::Sum::Multiply, index, scale));
}

/// Whether pointers with different targets may have one address, where `a` is the odd one.
Term Expressions::may_coincide(const Memory::Place& a, const Memory::Place& b) {
  if (b.targets.objects.empty()) return kFalse;
  const Objects& objects = memory_.objects();
  std::vector<Term> cases;
  if (a.targets.integer) {
    cases.push_back(ctx_.all({arithmetic_.is(arithmetic_.tag(a.pointer.target), 0),
                              ctx_.negate(arithmetic_.within(offset_of(a.pointer), -Addresses::kPageBytes,
                                                             Addresses::kPageBytes - 1))}));
  }
  for (const auto& [id, offsets] :
       may_differ(memory_.flat(), a.targets, b.targets) ? a.targets.objects : Targets().objects) {
    if (!offsets.own) continue;
    const Flat::Object& object = memory_.flat().objects[id];
    const Term target = a.pointer.target;
    std::vector<Term> reasons{
        ctx_.all({ctx_.negate(objects.is_alive(id, target)), objects.may_have_reused()})};
    if (offsets.at != Congruence() &&
        (!object.size || offsets.at.has(static_cast<std::int64_t>(*object.size))))
      reasons.push_back(ctx_.all({arithmetic_.equal(offset_of(a.pointer), objects.size(id, target, effect_)),
                                  arithmetic_.is(offset_of(b.pointer), 0)}));
    for (const auto& [other, where] : object.is_literal ? b.targets.objects : Targets().objects) {
      // A compiler may keep a literal within another that ends like it.
      const Flat::Object& second = memory_.flat().objects[other];
      if (second.is_literal &&
          second.shown.name.ends_with(object.shown.name.substr(object.shown.name.find('"') + 1)))
        reasons.push_back(objects.is_in(other, b.pointer.target));
    }
    cases.push_back(ctx_.all({objects.is_in(id, target), ctx_.any(reasons)}));
  }
  return ctx_.all({ctx_.any(cases), ctx_.negate(arithmetic_.is(arithmetic_.tag(b.pointer.target), 0))});
}

Scalar Expressions::on_pointers(const ir::Expression& expression) {
  const Memory::Place a = place(expression.operands[0]);
  if (expression.op == PointerOp::Inspect)
    return memory_.inspect(a, static_cast<ir::Expression::Aspect>(expression.number), effect_);
  if (expression.op == PointerOp::Extent)
    return arithmetic_.convert(memory_.extent(a, effect_, expression.number != 0), expression.type);
  const Memory::Place b = place(expression.operands[1]);
  const Scalar x = offset_of(a.pointer);
  const Scalar y = offset_of(b.pointer);
  const Term same_object =
      arithmetic_.equal(arithmetic_.tag(a.pointer.target), arithmetic_.tag(b.pointer.target));
  if (expression.op == PointerOp::Precedes) {
    const Term is_trusted = expression.number != 0
                                ? ctx_.any({memory_.comes_from_outside(a), memory_.comes_from_outside(b)})
                                : kFalse;
    return arithmetic_.truth(ctx_.any({is_trusted, ctx_.negate(same_object), arithmetic_.at_most(x, y)}));
  }
  if (expression.op == PointerOp::Equal) {
    if (!memory_.checks().is_competition() || a.targets.is_computed() || b.targets.is_computed()) {
      effect_.supported_if(
          ctx_.any({same_object, ctx_.negate(ctx_.any({may_coincide(a, b), may_coincide(b, a)}))}),
          "whether pointers to different objects have one address");
    }
    return arithmetic_.truth(ctx_.all({same_object, arithmetic_.equal(x, y)}));
  }
  const auto combined = [&](const Scalar& first, const Scalar& second) {
    if (expression.op != PointerOp::Distance) return on_integers(expression, first, second);
    const Scalar bytes = arithmetic_.convert(
        first.type == kAddress ? arithmetic_.minus(first, second)
                               : arithmetic_.wrapping(Arithmetic::Sum::Subtract, first, second),
        expression.type);
    return expression.number == 1
               ? bytes
               : arithmetic_.quotient(bytes, arithmetic_.constant(bytes.type, expression.number));
  };
  const bool by_address = are_ordered_by_address(a.targets, b.targets);
  const Term nowhere = arithmetic_.is(arithmetic_.tag(a.pointer.target), 0);
  const Term by_offset =
      ctx_.all({same_object, a.targets.integer || b.targets.integer ? ctx_.negate(nowhere) : kTrue});
  if (!by_address) effect_.supported_if(same_object, "the order or the distance of different objects");
  if (!by_address && by_offset == same_object) return combined(x, y);
  const auto number = [&](const Memory::Place& of) {
    return memory_.addresses().to_number(of.pointer, by_address ? of.targets : Targets(), effect_);
  };
  Scalar result = arithmetic_.choose(by_offset, combined(x, y), combined(number(a), number(b)));
  result.target = result.start = result.end = {};
  return result;
}

}  // namespace hone::c::detail
