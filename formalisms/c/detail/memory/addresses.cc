#include "hone/formalisms/c/detail/memory/addresses.h"

#include <algorithm>

namespace hone::c::detail {
namespace {

using Sum = Arithmetic::Sum;

constexpr std::size_t kMostKeptApart = 32;

}  // namespace

Addresses::Addresses(Arithmetic& arithmetic, Variables& variables, const Flat& flat, const Usage& usage,
                     const Objects& objects)
    : arithmetic_(arithmetic),
      ctx_(arithmetic.ctx()),
      flat_(flat),
      objects_(objects),
      word_{ir::Type::Kind::Unsigned, objects.null().type.bits} {
  for (ir::ObjectId id = 0; id < flat.objects.size(); ++id) {
    if (usage.objects[id].is_exposed) bases_[id] = variables.add_for(id, "@address", word_);
  }
  const auto is_allocated_again = [&](const auto& base) {
    return flat.objects[base.first].is_allocated() && flat.objects[base.first].repeats;
  };
  if (bases_.size() > kMostKeptApart || std::ranges::any_of(bases_, is_allocated_again))
    used_ = {variables.add("@lowest", arithmetic.sort(word_)),
             variables.add("@highest", arithmetic.sort(word_))};
}

/// So that the sum of an address and a size does not wrap around.
Scalar Addresses::wide(const Scalar& number) const {
  return arithmetic_.convert(number, {ir::Type::Kind::Signed, kAddress.bits + 2});
}

void Addresses::start(Effect& effect) const {
  if (used_) {
    effect.updates[used_->low] = arithmetic_.constant(word_, Arithmetic::greatest(word_)).term;
    effect.updates[used_->high] = arithmetic_.constant(word_, 0).term;
  }
  for (const auto& [id, variable] : bases_) {
    if (!flat_.objects[id].is_many()) effect.updates[variable] = zero_of(ctx_, variable);
  }
}

void Addresses::place(ir::ObjectId id, const Scalar& size, Effect& effect) const {
  if (!bases_.contains(id)) return;
  const Flat::Object& object = flat_.objects[id];
  const Number alignment = static_cast<std::int64_t>(object.alignment);
  const Number top = Arithmetic::greatest(word_) - kPageBytes;
  Scalar units = arithmetic_.any(word_, effect.choose("address", arithmetic_.sort(word_)));
  // Counting from the first page, every small choice is an address.
  effect.given(ctx_.all(
      {arithmetic_.is_value(word_, units.term), arithmetic_.within(units, 0, (top / alignment).floor())}));
  units.high = (top / alignment).floor();
  const Scalar start = arithmetic_.plus(
      wide(arithmetic_.fitting(Sum::Multiply, units, arithmetic_.constant(word_, alignment))),
      wide(arithmetic_.number(std::max<Number>(kPageBytes, alignment))));
  const Scalar one = wide(arithmetic_.number(1));
  const auto end_of = [&](const Scalar& first, const Scalar& bytes) {
    return arithmetic_.plus(first, arithmetic_.choose(arithmetic_.is(bytes, 0), one, wide(bytes)));
  };
  const Scalar end = end_of(start, size);
  effect.given(arithmetic_.within(end, 0, top));
  for (const auto& [other, variable] : bases_) {
    if (other == id || flat_.objects[other].is_many() || bases_.size() > kMostKeptApart) continue;
    const Scalar theirs = wide(arithmetic_.any(word_, variable));
    const Scalar their_end = end_of(theirs, objects_.size(other, objects_.address(other).target, effect));
    effect.given(ctx_.any({ctx_.negate(objects_.exists(other)), arithmetic_.is(theirs, 0),
                           arithmetic_.at_most(end, theirs), arithmetic_.at_most(their_end, start)}));
  }
  const Term first = arithmetic_.convert(start, word_).term;
  if (used_) {
    const Term is_below = arithmetic_.at_most(end, wide(arithmetic_.any(word_, used_->low)));
    const Term is_above = arithmetic_.at_most(wide(arithmetic_.any(word_, used_->high)), start);
    effect.is_real = ctx_.any({is_below, is_above});
    effect.excess = "where one of many objects lies in memory";
    effect.set_if(is_below, used_->low, first);
    effect.set_if(is_above, used_->high, arithmetic_.convert(end, word_).term);
  }
  // A declaration that is passed again within one life leaves the variable where it is.
  const bool may_be_alive = object.repeats && !object.is_many() && object.size;
  objects_.set(bases_.at(id), id, objects_.address(id).target, first,
               may_be_alive ? ctx_.negate(objects_.exists(id)) : kTrue, effect);
}

Scalar Addresses::base(ir::ObjectId id, Term target, Effect& effect) const {
  if (!bases_.contains(id)) return arithmetic_.constant(word_, 0);
  const Scalar result = arithmetic_.any(word_, objects_.get(bases_.at(id), id, target));
  if (flat_.objects[id].is_many()) effect.given(arithmetic_.is_value(word_, result.term));
  if (flat_.objects[id].kind > Flat::Object::Kind::Argv)
    effect.given(arithmetic_.within(result, kPageBytes,
                                    Arithmetic::greatest(word_) - kPageBytes - objects_.largest()));
  return result;
}

Scalar Addresses::base(Term target, const Targets& targets, Effect& effect) const {
  Scalar result = arithmetic_.constant(word_, 0);
  for (const auto& [id, offsets] : targets.objects) {
    if (bases_.contains(id))
      result = arithmetic_.choose(objects_.is_in(id, target), base(id, target, effect), result);
  }
  return result;
}

Scalar Addresses::to_number(const Scalar& pointer, const Targets& targets, Effect& effect) const {
  Scalar result = arithmetic_.wrapping(Sum::Add, base(pointer.target, targets, effect),
                                       arithmetic_.convert(offset_of(pointer), word_));
  for (const auto tag : kTags) result.*tag = pointer.*tag;
  return result;
}

Scalar Addresses::to_pointer(const Scalar& number, const Targets& targets, Effect& effect) const {
  const Scalar distance = arithmetic_.wrapping(Sum::Subtract, arithmetic_.convert(number, word_),
                                               base(number.target, targets, effect));
  Scalar result = objects_.pointer(
      arithmetic_.convert(arithmetic_.convert(distance, {ir::Type::Kind::Signed, word_.bits}), kAddress), {});
  for (const auto tag : kTags) result.*tag = number.*tag;
  result.target = arithmetic_.tag(result.target).term;
  return result;
}

Scalar Addresses::look_up(const Scalar& number, const Targets& targets, Effect& effect) const {
  const auto seen_from = [&](Term target, const Targets& among) {
    return to_pointer({number.type, number.term, number.low, number.high, target}, among, effect);
  };
  // One whose life is not recorded always exists, even before its allocation.
  const auto is_placed = [&](ir::ObjectId id) {
    return ctx_.negate(arithmetic_.is(arithmetic_.any(word_, bases_.at(id)), 0));
  };
  Scalar result = seen_from({}, {});
  // The object that it was made from comes last, and so wins where one ends and the next begins.
  for (const bool is_its_own : {false, true}) {
    for (const auto& [id, offsets] : targets.objects) {
      if (!is_its_own && (flat_.objects[id].is_many() || !bases_.contains(id))) continue;
      const Term target = is_its_own ? number.target : objects_.address(id).target;
      const Scalar pointer = seen_from(target, {{{id, offsets}}});
      const Scalar size = objects_.size(id, target, effect);
      const Term is_it = is_its_own ? objects_.is_in(id, target)
                                    : ctx_.all({objects_.exists(id), is_placed(id),
                                                ctx_.negate(arithmetic_.equal(offset_of(pointer), size))});
      if (is_its_own && targets.is_computed() &&
          (targets.objects.size() > 1 || flat_.objects[id].is_many())) {
        effect.supported_if(ctx_.negate(ctx_.all({is_it, arithmetic_.equal(offset_of(pointer), size)})),
                            "whether a computed address is the end of one object or the start of another");
      }
      result =
          arithmetic_.choose(ctx_.all({is_it, arithmetic_.at_most(arithmetic_.number(0), offset_of(pointer)),
                                       arithmetic_.at_most(offset_of(pointer), size)}),
                             pointer, result);
    }
  }
  return result;
}

}  // namespace hone::c::detail
