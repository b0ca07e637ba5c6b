#include "hone/formalisms/c/detail/storage.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

namespace hone::c::detail {
namespace {

using TypeKind = ir::Type::Kind;
using Part = Lowered::Cell::Part;

constexpr std::uint32_t kExtendedFloatBits = 80;

std::string suffix_of(ir::Type type) {
  constexpr std::array letters{":i", ":u", ":f", ":p"};
  return absl::StrCat(letters.at(static_cast<std::size_t>(type.kind)), type.bits);
}

/// The integer type that has the same bytes.
ir::Type as_integer(ir::Type type) {
  if (type.kind == TypeKind::Float || type == ir::kBool) return {TypeKind::Unsigned, 8 * type.bytes()};
  return type.kind == TypeKind::Pointer ? ir::Type{TypeKind::Signed, type.bits} : type;
}

}  // namespace

Term Variables::add(const std::string& name, Sort sort, Lowered::Cell cell, bool temporary) {
  const std::size_t earlier = uses_[name]++;
  const Term term =
      lowered_.program.add_variable(ctx_, earlier == 0 ? name : absl::StrCat(name, "#", earlier + 1), sort);
  if (temporary) lowered_.program.variables.back().role = Variable::Role::Temporary;
  lowered_.cells.push_back(std::move(cell));
  return term;
}

Storage::Storage(Arithmetic& arithmetic, Variables& variables, const Flat::Object& object, ir::ObjectId id,
                 const PointsTo::Use& use)
    : arithmetic_(&arithmetic), punned_(use.punned), has_leaves_(!use.punned && !object.leaves.empty()) {
  const std::string name = object.shown.name.empty() ? "@t" : object.shown.name;
  const auto add = [&](const std::string& path, ir::Type type, std::optional<std::uint64_t> offset,
                       bool with_target) {
    const auto variable = [&](const char* ending, Sort sort, Part part) {
      return variables.add(name + path + ending,
                           offset ? sort : arithmetic.ctx().array_sort(arithmetic.sort(kAddress), sort),
                           {part, id, type, offset ? path : ""}, false);
    };
    Slot slot{type, offset, variable("", arithmetic.sort(type), punned_ ? Part::Bytes : Part::Value),
              std::nullopt};
    if (with_target) slot.target = variable("@target", arithmetic.sort(kAddress), Part::Target);
    slots_.push_back(slot);
  };
  if (use.types.empty()) return;
  if (punned_) {
    add("", kByte, std::nullopt, !use.stored.objects.empty());
    return;
  }
  for (const auto& [path, offset, type] : object.leaves) {
    if (use.types.contains(type)) add(path, type, offset, type.kind == TypeKind::Pointer);
  }
  if (has_leaves_) return;
  for (const ir::Type type : use.types)
    add(use.types.size() == 1 ? "" : suffix_of(type), type, std::nullopt, type.kind == TypeKind::Pointer);
}

Term Storage::is_at(const Slot& slot, const Scalar& offset) const {
  if (!slot.offset) return kTrue;
  return arithmetic_->equal(offset, arithmetic_->constant(kAddress, static_cast<std::int64_t>(*slot.offset)));
}

Term Storage::is_leaf(const Scalar& offset, ir::Type type) const {
  std::vector<Term> cases;
  for (const Slot& slot : slots_) {
    if (slot.type == type) cases.push_back(is_at(slot, offset));
  }
  return arithmetic_->ctx().any(cases);
}

Scalar Storage::read(const Slot& slot, const Scalar& offset, Effect& effect) const {
  const auto element = [&](Term variable) {
    return slot.offset
               ? variable
               : arithmetic_->make(Op::Select, {variable, arithmetic_->slot(offset, slot.type.bytes())});
  };
  Scalar result = arithmetic_->any(slot.type, element(slot.value));
  if (!slot.offset) effect.given(arithmetic_->is_value(slot.type, result.term));
  if (slot.target) result.target = element(*slot.target);
  return result;
}

void Storage::write(const Slot& slot, const Scalar& offset, const Scalar& value, Term when,
                    Effect& effect) const {
  Context& ctx = arithmetic_->ctx();
  const Term here = ctx.all({when, is_at(slot, offset)});
  const auto put = [&](Term variable, Term element) {
    const Term before = effect.latest(variable);
    if (slot.offset) {
      effect.updates[variable] = ctx.ite(here, element, before);
      return;
    }
    const Term index = arithmetic_->slot(offset, slot.type.bytes());
    effect.updates[variable] =
        ctx.make(Op::Store, {before, index, ctx.ite(here, element, ctx.make(Op::Select, {before, index}))});
  };
  if (here.is_false()) return;
  put(slot.value, value.term);
  if (slot.target) put(*slot.target, value.target);
}

Scalar Storage::load(const Scalar& offset, ir::Type type, Term when, Effect& effect) const {
  if (punned_) return load_bytes(offset, type, when, effect);
  std::optional<Scalar> result;
  for (const Slot& slot : slots_) {
    if (slot.type != type || is_at(slot, offset).is_false()) continue;
    const Scalar value = read(slot, offset, effect);
    result = result ? arithmetic_->choose(is_at(slot, offset), value, *result) : value;
  }
  if (result) return *result;
  Scalar nothing = arithmetic_->constant(type, 0);
  if (type.kind == TypeKind::Pointer) nothing.target = nothing.term;
  return nothing;
}

void Storage::store(const Scalar& offset, const Scalar& value, Term when, Effect& effect) const {
  if (punned_) {
    store_bytes(offset, value, when, effect);
    return;
  }
  for (const Slot& slot : slots_) {
    if (slot.type == value.type) write(slot, offset, value, when, effect);
  }
}

Scalar Storage::byte_offset(const Scalar& offset, std::uint32_t index) const {
  return arithmetic_->fitting(Arithmetic::Sum::Add, offset, arithmetic_->constant(kAddress, index));
}

Scalar Storage::load_bytes(const Scalar& offset, ir::Type type, Term when, Effect& effect) const {
  Context& ctx = arithmetic_->ctx();
  const Term null = arithmetic_->constant(kAddress, 0).term;
  std::vector<Scalar> bytes;
  std::vector<Term> targets;
  for (std::uint32_t i = 0; i < type.bytes(); ++i) {
    bytes.push_back(read(slots_.at(0), byte_offset(offset, i), effect));
    targets.push_back(slots_[0].target ? bytes.back().target : null);
  }
  const Term target = type.kind == TypeKind::Pointer ? targets[0] : null;
  for (Term& each : targets) each = each == target ? kTrue : ctx.eq(each, target);
  effect.supported_if(ctx, ctx.implies(when, ctx.all(targets)), "reading the bytes of an address");
  const Scalar bits = arithmetic_->from_bytes(as_integer(type), bytes);
  if (type.kind != TypeKind::Float) {
    Scalar result = arithmetic_->convert(bits, type);
    if (type.kind == TypeKind::Pointer) result.target = target;
    return result;
  }
  if (type.bits == kExtendedFloatBits) {
    effect.supported_if(ctx, ctx.negate(when), "the bytes of a long double");
    return arithmetic_->constant(type, 0);
  }
  const Sort sort = arithmetic_->sort(type);
  return {type, arithmetic_->make(Op::FpFromBits, {arithmetic_->to_bits(bits)},
                                  {sort.exponent_bits(), sort.significand_bits()})};
}

void Storage::store_bytes(const Scalar& offset, const Scalar& value, Term when, Effect& effect) const {
  Context& ctx = arithmetic_->ctx();
  const ir::Type type = value.type;
  if (type.kind == TypeKind::Float && type.bits == kExtendedFloatBits) {
    effect.supported_if(ctx, ctx.negate(when), "the bytes of a long double");
    return;
  }
  Scalar bits;
  if (type.kind != TypeKind::Float) {
    bits = arithmetic_->convert(value, as_integer(type));
  } else if (ctx.is_constant(value.term)) {
    bits = arithmetic_->constant(as_integer(type), ctx.value(value.term).number());
  } else {
    // No operator gives the bits of a float, since those of NaN are not fixed.
    const Sort sort = ctx.sort(value.term);
    const Term chosen = effect.choose(ctx, "bits", Sort::bit_vector(type.bits));
    effect.given(ctx.eq(ctx.make(Op::FpFromBits, {chosen}, {sort.exponent_bits(), sort.significand_bits()}),
                        value.term));
    bits = arithmetic_->from_bits(as_integer(type), chosen);
  }
  std::uint32_t index = 0;
  for (Scalar& byte : arithmetic_->to_bytes(bits)) {
    byte.target = type.kind == TypeKind::Pointer ? value.target : arithmetic_->constant(kAddress, 0).term;
    write(slots_.at(0), byte_offset(offset, index++), byte, when, effect);
  }
}

void Storage::zero(Effect& effect) const {
  Context& ctx = arithmetic_->ctx();
  for (const Term variable : variables())
    effect.updates[variable] = ctx.constant(ctx.sort(variable), Value::zero(ctx.sort(variable)));
}

/// A choice needs no condition this way, and so costs nothing where it is never read.
Term Storage::in_range(const Slot& slot, Term value) const {
  return slot.offset ? arithmetic_->ctx().ite(arithmetic_->is_value(slot.type, value), value,
                                              arithmetic_->constant(slot.type, 0).term)
                     : value;
}

void Storage::scramble(Term when, bool anew, Effect& effect) const {
  Context& ctx = arithmetic_->ctx();
  const auto fresh = [&](Term variable) {
    return effect.choose(ctx, "any " + ctx.name(variable), ctx.sort(variable));
  };
  for (const Slot& slot : slots_) {
    effect.updates[slot.value] = ctx.ite(when, in_range(slot, fresh(slot.value)), effect.latest(slot.value));
    if (!slot.target) continue;
    const Sort sort = ctx.sort(*slot.target);
    const Term target = punned_ && anew ? ctx.constant(sort, Value::zero(sort)) : fresh(*slot.target);
    effect.updates[*slot.target] = ctx.ite(when, target, effect.latest(*slot.target));
  }
}

void Storage::settle(Effect& effect) const {
  Context& ctx = arithmetic_->ctx();
  for (const Slot& slot : slots_) {
    if (const Term value = in_range(slot, slot.value); value != slot.value)
      effect.updates[slot.value] = value;
    if (punned_ && slot.target)
      effect.updates[*slot.target] =
          ctx.constant(ctx.sort(*slot.target), Value::zero(ctx.sort(*slot.target)));
  }
}

std::vector<Term> Storage::scalar_targets() const {
  std::vector<Term> result;
  for (const Slot& slot : slots_) {
    if (slot.offset && slot.target) result.push_back(*slot.target);
  }
  return result;
}

std::vector<Term> Storage::variables() const {
  std::vector<Term> result;
  for (const Slot& slot : slots_) {
    result.push_back(slot.value);
    if (slot.target) result.push_back(*slot.target);
  }
  return result;
}

}  // namespace hone::c::detail
