#include "hone/formalisms/c/detail/memory/storage.h"

#include <algorithm>
#include <bit>

#include "hone/formalisms/c/c_text.h"

namespace hone::c::detail {
namespace {

using Part = Lowered::Cell::Part;

/// Whether the object is an array of that type, in any number of dimensions.
bool is_array_of(const ir::Shape* shape, ir::Type type) {
  while (shape != nullptr && shape->element) shape = shape->element.get();
  return shape != nullptr && shape->scalar == type;
}

}  // namespace

Storage::Storage(Arithmetic& arithmetic, Variables& variables, const Objects& objects,
                 const Flat::Object& object, ir::ObjectId id, Partition partition)
    : arithmetic_(&arithmetic),
      objects_(&objects),
      id_(id),
      many_(object.is_many()),
      stride_(object.size ? std::min<std::int64_t>(*object.size, objects.largest()) : objects.largest()),
      partition_(std::move(partition)) {
  for (std::size_t i = 0; i < partition_.regions.size(); ++i) {
    if (partition_.regions[i].offsets.empty()) add_slot(variables, object, i, std::nullopt);
    for (const std::int64_t offset : partition_.regions[i].offsets) add_slot(variables, object, i, offset);
  }
}

void Storage::add_slot(Variables& variables, const Flat::Object& object, std::size_t region,
                       std::optional<std::int64_t> offset) {
  const auto& [cell, tags, offsets, all] = partition_.regions[region];
  const auto path = offset ? path_to(object.shown.shape.get(), *offset, cell) : std::nullopt;
  const bool is_named =
      !many_ && (offset ? path && path->second == cell
                        : is_array_of(object.shown.shape.get(), cell) && all.period == cell.bytes());
  std::string name = object.shown.name.empty() ? "@t" : object.shown.name;
  if (path) name += path->first;
  if (!path && (offset || partition_.regions.size() > 1))
    absl::StrAppend(&name, "@", offset.value_or(all.first));
  const auto add = [&](const char* ending, ir::Type type, Part part) {
    Sort sort = arithmetic_->sort(type);
    if (many_ || !offset)
      sort = arithmetic_->ctx().array_sort(arithmetic_->sort(offset ? kAddress : index_type()), sort);
    return variables.add(name + ending, sort, {part, id_, cell, path ? path->first : ""});
  };
  Slot& slot = slots_.emplace_back(Slot{region, offset, add("", cell, is_named ? Part::Value : Part::Bytes)});
  if (tags.target) slot.tags[0] = add("@target", kAddress, Part::Target);
  if (tags.target && id_ == Flat::kExternal && !offset)
    slot.written = add("@written", ir::kBool, Part::Bookkeeping);
  if (tags.member) slot.tags[1] = add("@start", kAddress, Part::Bookkeeping);
  if (tags.member) slot.tags[2] = add("@end", kAddress, Part::Bookkeeping);
}

ir::Type Storage::index_type() const {
  constexpr std::uint32_t ordinal_bits = std::bit_width(static_cast<std::uint64_t>(kMostObjects - 1));
  return many_ ? ir::Type{ir::Type::Kind::Unsigned, ordinal_bits + kAddress.bits} : kAddress;
}

std::optional<Term> Storage::index(const Slot& slot, const Scalar& pointer) const {
  if (slot.offset) return many_ ? std::optional(objects_->ordinal(id_, pointer.target).term) : std::nullopt;
  const std::int64_t spacing = std::max<std::int64_t>(partition_.regions[slot.region].all.period, 1);
  const Term within = arithmetic_->slot(offset_of(pointer), spacing);
  if (!many_) return within;
  const Scalar ordinal = objects_->ordinal(id_, pointer.target);
  if (arithmetic_->has_bits()) {
    const Scalar high =
        arithmetic_->convert(ordinal, {ir::Type::Kind::Unsigned, index_type().bits - kAddress.bits});
    return arithmetic_->make(Op::Concat, {high.term, within});
  }
  const Term cells = arithmetic_->number((stride_ / spacing) + 1).term;
  return arithmetic_->make(Op::Add, {arithmetic_->make(Op::Mul, {ordinal.term, cells}), within});
}

Term Storage::is_at(const Slot& slot, const Scalar& pointer) const {
  const Region& region = partition_.regions[slot.region];
  const bool is_only_choice = region.offsets.size() == 1 && region.all.period == 0;
  return !slot.offset || is_only_choice ? kTrue : arithmetic_->is(offset_of(pointer), *slot.offset);
}

Scalar Storage::moved(const Scalar& pointer, std::int64_t bytes) const {
  return objects_->pointer(arithmetic_->plus(offset_of(pointer), arithmetic_->number(bytes)), pointer.target);
}

Scalar Storage::read(const Slot& slot, const Scalar& pointer, Effect& effect) const {
  const std::optional<Term> at = index(slot, pointer);
  const auto element = [&](Term variable) {
    return at ? arithmetic_->make(Op::Select, {variable, *at}) : variable;
  };
  const ir::Type type = partition_.regions[slot.region].cell;
  Scalar result = arithmetic_->any(type, element(slot.value));
  if (at) effect.given(arithmetic_->is_value(type, result.term));
  for (std::size_t i = 0; i < kTags.size(); ++i) {
    if (const auto tag = slot.tags.at(i)) result.*kTags.at(i) = element(*tag);
  }
  return result;
}

Scalar Storage::read_cell(std::size_t region, const Scalar& pointer, Effect& effect) const {
  std::optional<Scalar> result;
  for (const Slot& slot : std::ranges::equal_range(slots_, region, {}, &Slot::region)) {
    const Term here = is_at(slot, pointer);
    if (here.is_false()) continue;
    const Scalar value = read(slot, pointer, effect);
    result = result ? arithmetic_->choose(here, value, *result) : value;
  }
  return result ? *result : arithmetic_->constant(partition_.regions[region].cell, 0);
}

Scalar Storage::load(const Access& access, const Scalar& pointer, Effect& effect) const {
  const std::size_t region = partition_.places.at(access);
  if (region_of(access).cell.bytes() == access.type.bytes()) return read_cell(region, pointer, effect);
  std::vector<Scalar> bytes;
  std::vector<Term> agree;
  for (std::uint32_t i = 0; i < access.type.bytes(); ++i) {
    bytes.push_back(read_cell(region, moved(pointer, i), effect));
    agree.push_back(arithmetic_->equal(arithmetic_->tag(bytes[i].target), arithmetic_->tag(bytes[0].target)));
  }
  Scalar result = arithmetic_->from_bytes({ir::Type::Kind::Unsigned, 8 * access.type.bytes()}, bytes);
  for (const auto tag : kTags) result.*tag = bytes[0].*tag;
  // Parts of different addresses make one that leads nowhere.
  if (!result.target.is_true())
    result.target =
        arithmetic_->ctx().ite(arithmetic_->ctx().all(agree), result.target, arithmetic_->number(-1).term);
  return result;
}

void Storage::write(const Slot& slot, const Scalar& pointer, const Scalar& value, Term when,
                    Effect& effect) const {
  Context& ctx = arithmetic_->ctx();
  const std::optional<Term> at = index(slot, pointer);
  const auto put = [&](Term variable, Term element) {
    const Term before = effect.latest(variable);
    effect.updates[variable] =
        at ? ctx.make(Op::Store, {before, *at, ctx.ite(when, element, ctx.make(Op::Select, {before, *at}))})
           : ctx.ite(when, element, before);
  };
  put(slot.value, value.term);
  if (slot.written) put(*slot.written, kTrue);
  for (std::size_t i = 0; i < kTags.size(); ++i) {
    if (const auto tag = slot.tags.at(i)) put(*tag, arithmetic_->tag(value.*kTags.at(i)).term);
  }
}

std::vector<Storage::Retargeted> Storage::store(const Access& access, const Scalar& pointer,
                                                const Scalar& value, Term when, Effect& effect) const {
  Context& ctx = arithmetic_->ctx();
  std::vector<Scalar> cells{value};
  if (region_of(access).cell.bytes() != access.type.bytes()) cells = arithmetic_->to_bytes(value);
  std::vector<Retargeted> changes;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    for (const auto tag : kTags) cells[i].*tag = value.*tag;
    const Scalar place = moved(pointer, static_cast<std::int64_t>(i));
    for (const Slot& slot :
         std::ranges::equal_range(slots_, partition_.places.at(access), {}, &Slot::region)) {
      const Term here = ctx.all({when, is_at(slot, place)});
      if (here.is_false()) continue;
      if (const auto at = slot.tags[0] ? index(slot, place) : std::nullopt)
        changes.push_back({here, ctx.make(Op::Select, {*slot.tags[0], *at}), value.target});
      write(slot, place, cells[i], here, effect);
    }
  }
  return changes;
}

Term Storage::is_as_found(const Access& access, const Scalar& pointer) const {
  const Slot& slot = *std::ranges::find(slots_, partition_.places.at(access), &Slot::region);
  if (!slot.written) return kFalse;
  return arithmetic_->ctx().negate(
      arithmetic_->make(Op::Select, {*slot.written, index(slot, pointer).value()}));
}

void Storage::zero(Effect& effect) const {
  for (const Term variable : variables()) effect.updates[variable] = zero_of(arithmetic_->ctx(), variable);
}

/// A choice needs no condition this way, and so costs nothing where it is never read.
Term Storage::in_range(ir::Type type, Term value) const {
  const Term fits = arithmetic_->is_value(type, value);
  return fits.is_true() ? value : arithmetic_->ctx().ite(fits, value, arithmetic_->constant(type, 0).term);
}

Scalar Storage::any_value(const Slot& slot, Effect& effect) const {
  Context& ctx = arithmetic_->ctx();
  const ir::Type type = partition_.regions[slot.region].cell;
  const std::string name = "any " + ctx.name(slot.value);
  Scalar value = arithmetic_->any(type, in_range(type, effect.choose(name, arithmetic_->sort(type))));
  if (slot.tags[0]) value.target = effect.choose(name + "@target", arithmetic_->sort(kAddress));
  return value;
}

void Storage::scramble(Term when, Effect& effect) const {
  Context& ctx = arithmetic_->ctx();
  for (const Slot& slot : slots_) {
    if (slot.offset && !many_) {
      const Scalar value = any_value(slot, effect);
      const Scalar pointer = moved(objects_->address(id_), *slot.offset);
      write(slot, pointer, value, when, effect);
      effect.writes.push_back({when, pointer.target, pointer.term, value.type, value.term, value.target});
      continue;
    }
    for (const std::optional<Term> variable : {std::optional(slot.value), slot.tags[0], slot.written}) {
      if (variable)
        effect.set_if(when, *variable, effect.choose("any " + ctx.name(*variable), ctx.sort(*variable)));
    }
    if (const auto end = slot.tags[2]) effect.set_if(when, *end, zero_of(ctx, *end));
  }
}

void Storage::scramble_one(const Scalar& pointer, Term when, Effect& effect) const {
  for (const Slot& slot : slots_) write(slot, pointer, any_value(slot, effect), when, effect);
}

void Storage::settle(Effect& effect) const {
  for (const Slot& slot : slots_) {
    if (const Term value = in_range(partition_.regions[slot.region].cell, slot.value); value != slot.value)
      effect.updates[slot.value] = value;
    for (const std::optional<Term>& flags : {slot.tags[2], slot.written}) {
      if (flags) effect.updates[*flags] = zero_of(arithmetic_->ctx(), *flags);
    }
  }
}

std::vector<Term> Storage::targets(bool arrays) const {
  std::vector<Term> result;
  for (const Slot& slot : slots_) {
    if (slot.tags[0] && arrays == (many_ || !slot.offset)) result.push_back(*slot.tags[0]);
  }
  return result;
}

std::vector<std::vector<Term>> Storage::cells() const {
  std::vector<std::vector<Term>> result;
  for (const Slot& slot : slots_) {
    std::vector<Term>& cell = result.emplace_back(1, slot.value);
    if (slot.written) cell.push_back(*slot.written);
    for (const std::optional<Term>& tag : slot.tags) {
      if (tag) cell.push_back(*tag);
    }
  }
  return result;
}

std::vector<Term> Storage::variables() const {
  std::vector<Term> result;
  for (const std::vector<Term>& cell : cells()) result.insert(result.end(), cell.begin(), cell.end());
  return result;
}

bool Storage::splits_an_access() const {
  return std::ranges::any_of(partition_.places, [&](const auto& place) {
    return region_of(place.first).cell.bytes() != place.first.type.bytes();
  });
}

}  // namespace hone::c::detail
