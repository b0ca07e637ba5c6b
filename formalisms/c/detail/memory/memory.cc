// Loads, stores and lives. What makes an access valid is in validity.cc.

#include "hone/formalisms/c/detail/memory/memory.h"

#include <algorithm>
#include <ranges>

#include "hone/formalisms/c/detail/fixed_pointers.h"
#include "hone/formalisms/c/detail/threads/concurrency.h"

namespace hone::c::detail {
namespace {

using ObjectKind = Flat::Object::Kind;
using TypeKind = ir::Type::Kind;

constexpr std::uint32_t kExtendedFloatBits = 80;

Scalar with_tags_of(Scalar value, const Scalar& other) {
  for (const auto tag : kTags) value.*tag = other.*tag;
  return value;
}

}  // namespace

Analysed::Analysed(const ir::Unit& unit, const Checks& checks, bool malloc_may_fail, const MemoryModel* model)
    : flat(with_fixed_pointers(flatten(unit), malloc_may_fail)) {
  if (!flat.threads.empty()) flat = with_thread_checks(std::move(flat), unit, checks, model);
  do {
    usage = find_usage(flat, points_to.emplace(unit, flat, checks), checks);
    partitions.clear();
    for (ir::ObjectId id = 0; id < flat.objects.size(); ++id)
      partitions.emplace_back(flat.objects[id], usage.objects[id]);
  } while (move_bits_instead_of_values(flat, *points_to, partitions));
}

Memory::Memory(Arithmetic& arithmetic, Variables& variables, Analysed& program, const Checks& checks,
               Lowered& lowered)
    : arithmetic_(arithmetic),
      ctx_(arithmetic.ctx()),
      flat_(program.flat),
      points_to_(*program.points_to),
      usage_(program.usage),
      checks_(checks),
      unit_(*lowered.unit),
      is_modular_(lowered.unit->is_modular),
      objects_(arithmetic, variables, flat_, usage_, lowered),
      addresses_(arithmetic, variables, flat_, usage_, objects_),
      lone_objects_(arithmetic, variables, flat_, objects_, points_to_, is_modular_),
      outside_nulls_(arithmetic, variables, is_modular_),
      uninterpreted_(arithmetic, variables, flat_) {
  storage_.reserve(flat_.objects.size());
  for (ir::ObjectId id = 0; id < flat_.objects.size(); ++id)
    storage_.emplace_back(arithmetic, variables, objects_, flat_.objects[id], id, program.partitions[id]);
  leaks_.emplace(arithmetic, variables, flat_, points_to_, checks, objects_, storage_);
}

std::vector<Memory::Hit> Memory::hits(const Place& place, ir::Type type, const Manner& manner,
                                      Effect& effect) const {
  const Term is_device = is_register(place);
  const Scalar bytes = arithmetic_.number(type.bytes());
  if (!manner.is_checked) {
    effect.under(ctx_.negate(is_device), [&] {
      require_span(place, bytes, effect);
      return true;
    });
  }
  std::vector<Hit> found;
  for (const auto& [id, offsets] : place.targets.objects) {
    const Term when = objects_.is_in(id, place.pointer.target);
    if (!when.is_false() && !is_within(id, place.pointer, bytes, effect).is_false())
      found.push_back({id, Access(type, offsets), when});
  }
  if (found.size() == 1) found[0].when = ctx_.negate(is_device);
  return found;
}

Scalar Memory::from_bytes(const Scalar& bytes, ir::Type type, const Manner& manner, Term when,
                          Effect& effect) const {
  if (type.kind == TypeKind::Pointer) {
    const Targets targets = manner.targets();
    return targets.is_computed() ? addresses_.look_up(bytes, targets, effect)
                                 : addresses_.to_pointer(bytes, targets, effect);
  }
  if (type == ir::kBool && !checks_.is_competition())
    effect.supported_if(ctx_.implies(when, arithmetic_.within(bytes, 0, 1)),
                        "a _Bool that is neither 0 nor 1");
  if (type.kind != TypeKind::Float) return with_tags_of(arithmetic_.convert(bytes, type), bytes);
  if (type.bits == kExtendedFloatBits) {
    effect.supported_if(ctx_.negate(when), "the bytes of a long double");
    return arithmetic_.constant(type, 0);
  }
  const Sort sort = arithmetic_.sort(type);
  return {type, arithmetic_.make(Op::FpFromBits, {arithmetic_.to_bits(bytes)},
                                 {sort.exponent_bits(), sort.significand_bits()})};
}

Scalar Memory::to_bytes(const Scalar& value, const Manner& manner, Term when, Effect& effect) const {
  const ir::Type bytes{TypeKind::Unsigned, 8 * value.type.bytes()};
  if (value.type.kind == TypeKind::Pointer) return addresses_.to_number(value, manner.targets(), effect);
  if (value.type.kind != TypeKind::Float) return with_tags_of(arithmetic_.convert(value, bytes), value);
  if (value.type.bits == kExtendedFloatBits) {
    effect.supported_if(ctx_.negate(when), "the bytes of a long double");
    return arithmetic_.constant(bytes, 0);
  }
  if (ctx_.is_constant(value.term) && arithmetic_.make(Op::FpIsNan, {value.term}).is_false())
    return arithmetic_.constant(bytes, ctx_.value(value.term).number());
  // No operator gives the bits of a float, since those of a NaN that has been computed are not fixed.
  const Sort sort = ctx_.sort(value.term);
  const Term chosen = effect.choose("bits", Sort::bit_vector(bytes.bits));
  effect.given(ctx_.eq(ctx_.make(Op::FpFromBits, {chosen}, {sort.exponent_bits(), sort.significand_bits()}),
                       value.term));
  return arithmetic_.from_bits(bytes, chosen);
}

/// `argv` and its strings are never written, so what they hold follows from their sizes.
Scalar Memory::argument(const Hit& hit, const Scalar& pointer, Effect& effect) const {
  const ir::ObjectId id = hit.id;
  const ir::Type type = hit.access.type;
  const bool is_vector = flat_.objects[id].kind == ObjectKind::Argv;
  if (is_vector ? type.kind != TypeKind::Pointer : type.bits != 8) {
    effect.supported_if(ctx_.negate(hit.when), "this way to read the arguments of main");
    return arithmetic_.constant(type, 0);
  }
  const Scalar end = arithmetic_.plus(offset_of(pointer), arithmetic_.number(type.bytes()));
  const Term is_last = arithmetic_.equal(end, objects_.size(id, pointer.target, effect));
  if (is_vector) {
    const Scalar first = arithmetic_.tag(objects_.address(id + 1).target);
    return arithmetic_.choose(
        is_last, objects_.null(),
        objects_.pointer(arithmetic_.number(0), arithmetic_.plus(first, offset_of(pointer)).term));
  }
  const Scalar letter = arithmetic_.convert(storage_[id].load(hit.access, pointer, effect), type);
  return arithmetic_.choose(
      is_last, arithmetic_.constant(type, 0),
      arithmetic_.choose(arithmetic_.is(letter, 0), arithmetic_.constant(type, 'a'), letter));
}

Scalar Memory::any_pointer(Term choice, Effect& effect) const {
  const Scalar offset = arithmetic_.any(kAddress, effect.choose("offset", ctx_.sort(choice)));
  const ir::Type word{TypeKind::Signed, objects_.null().type.bits};
  effect.given(arithmetic_.is_value(word, offset.term));
  effect.given(arithmetic_.within(offset, Arithmetic::least(word), Arithmetic::greatest(word)));
  return objects_.pointer(offset, choice);
}

void Memory::keep_among(const Targets& targets, Term target, Effect& effect) const {
  if (!is_modular_ || !targets.objects.contains(Flat::kExternal)) return;
  for (ir::ObjectId id = 0; id < flat_.objects.size(); ++id) {
    if (flat_.objects[id].is_allocated() && !targets.objects.contains(id))
      effect.given(ctx_.negate(objects_.is_in(id, target)));
  }
}

/// Whether it leads to something that the program puts into the holder, and that could not be there at the
/// start.
Term Memory::is_own(ir::ObjectId holder, Term target) const {
  std::vector<Term> cases;
  const auto add = [&](ir::ObjectId id) {
    if (flat_.objects[id].is_allocated() || flat_.objects[id].shown.instance)
      cases.push_back(objects_.is_in(id, target));
  };
  std::ranges::for_each(points_to_.held_by(holder), add);
  if (is_modular_) std::ranges::for_each(points_to_.known().objects | std::views::keys, add);
  return ctx_.any(cases);
}

Scalar Memory::load(const Hit& hit, const Scalar& pointer, const Manner& manner, Effect& effect) const {
  const ObjectKind kind = flat_.objects[hit.id].kind;
  if (kind == ObjectKind::Argv || kind == ObjectKind::Strings) return argument(hit, pointer, effect);
  const Storage& storage = storage_[hit.id];
  Scalar value = storage.load(hit.access, pointer, effect);
  lone_objects_.note_load(hit.id, hit.when, pointer, value.target, effect);
  if (points_to_.is_filled_outside(hit.id)) outside_nulls_.note_load(hit.when, pointer, value.target, effect);
  if (hit.id == Flat::kExternal && !value.target.is_true())
    effect.given(ctx_.negate(
        ctx_.all({hit.when, storage.is_as_found(hit.access, pointer), is_own(hit.id, value.target)})));
  return storage.holds_as_it_is(hit.access) ? value
                                            : from_bytes(value, hit.access.type, manner, hit.when, effect);
}

/// Whether a volatile read finds another value than the one that was written last.
Term Memory::has_changed(const Place& place, std::span<const Hit> all, Effect& effect) const {
  std::vector<Term> surely{is_register(place)};
  std::vector<Term> perhaps;
  for (const Hit& hit : all) {
    const Flat::Object& object = flat_.objects[hit.id];
    const ir::Object* declared = object.shown.declared ? &unit_.objects[*object.shown.declared] : nullptr;
    const Use& use = usage_.objects[hit.id];
    // The `volatile` of a variable that threads write is there for those.
    const bool is_for_threads = !flat_.threads.empty() && declared != nullptr && !declared->function &&
                                !object.is_defined_elsewhere && (use.is_written || declared->is_thread_local);
    const bool is_volatile = declared != nullptr && declared->has_volatile && !is_for_threads;
    if (!use.is_shared || (object.is_constant() && !is_volatile)) continue;
    const bool is_let_out =
        object.is_defined_elsewhere || use.is_published || points_to_.is_handed_out(hit.id);
    if (!flat_.threads.empty() && !is_volatile && !is_let_out) continue;
    (is_volatile || points_to_.is_known_outside(hit.id) ? surely : perhaps).push_back(hit.when);
  }
  if (!perhaps.empty()) {
    surely.push_back(ctx_.all({ctx_.any(perhaps), effect.choose("changes", Sort::boolean())}));
    effect.is_real = ctx_.all({effect.is_real, ctx_.negate(surely.back())});
    effect.excess = "whether an object that is not volatile changes by itself";
  }
  return ctx_.any(surely);
}

Scalar Memory::load(const Place& place, ir::Type type, const Manner& manner, Effect& effect) const {
  const std::vector<Hit> all = hits(place, type, manner, effect);
  Scalar result = arithmetic_.constant(type, 0);
  for (const Hit& hit : all) {
    const Scalar value = load(hit, place.pointer, manner, effect);
    result = &hit == all.data() ? value : arithmetic_.choose(hit.when, value, result);
  }
  result.type = type;
  if (type.kind == TypeKind::Pointer) result.target = arithmetic_.tag(result.target).term;
  if (is_modular_ && type.kind == TypeKind::Pointer) keep_among(manner.targets(), result.target, effect);
  const Term is_unknown = place.is_volatile ? has_changed(place, all, effect) : kFalse;
  if (is_unknown.is_false()) return result;
  const Term chosen = effect.choose("volatile", arithmetic_.sort(type));
  effect.given(arithmetic_.is_value(type, chosen));
  return arithmetic_.choose(
      is_unknown,
      type.kind == TypeKind::Pointer ? any_pointer(chosen, effect) : arithmetic_.any(type, chosen), result);
}

void Memory::store(const Place& place, const Scalar& value, const Manner& manner, Effect& effect) const {
  std::optional<Scalar> bytes;
  const std::vector<Hit> all = hits(place, value.type, manner, effect);
  std::vector<Term> as_bytes;
  for (const auto& [id, access, when] : all) {
    if (!storage_[id].holds_as_it_is(access)) as_bytes.push_back(when);
  }
  if (!as_bytes.empty()) bytes = to_bytes(value, manner, ctx_.any(as_bytes), effect);
  for (const auto& [id, access, when] : all) {
    const ObjectKind kind = flat_.objects[id].kind;
    if (kind == ObjectKind::Argv || kind == ObjectKind::Strings)
      effect.supported_if(ctx_.negate(when), "a write to the arguments of main");
    const Storage& storage = storage_[id];
    if (leaks_->involves(id) && !manner.is_checked && value.type.bytes() < objects_.null().type.bytes())
      leaks_->require_no_part_of(storage.load(access, place.pointer, effect).target, when, effect);
    // Two ways into memory from outside are not taken to lead to one cell.
    if (is_modular_ && value.type.kind == TypeKind::Pointer && points_to_.is_filled_outside(id))
      outside_nulls_.note_store(
          id == Flat::kExternal ? ctx_.all({when, lone_objects_.is_lone(place.pointer.target)}) : when,
          place.pointer, effect);
    leaks_->note_store(
        id, place.pointer.target,
        storage.store(access, place.pointer, storage.holds_as_it_is(access) ? value : *bytes, when, effect),
        effect);
  }
  const auto is_named = [&](const Hit& hit) { return !flat_.objects[hit.id].shown.name.empty(); };
  if (std::ranges::any_of(all, is_named))
    effect.writes.push_back(
        {kTrue, place.pointer.target, place.pointer.term, value.type, value.term, value.target});
}

void Memory::start(Effect& effect) const {
  objects_.start(effect);
  addresses_.start(effect);
  lone_objects_.start(effect);
  outside_nulls_.start(effect);
  for (ir::ObjectId id = 0; id < storage_.size(); ++id) {
    if (!flat_.objects[id].starts_assigned || flat_.objects[id].is_many()) storage_[id].settle(effect);
  }
  // No id is used twice, so what is zeroed at all can be zeroed now.
  for (const Flat::Edge& edge : flat_.edges) {
    const ir::Instruction& instruction = edge.instruction;
    if (instruction.kind == ir::Instruction::Kind::Allocate && instruction.zeroed &&
        flat_.objects[instruction.number].is_many())
      storage_[instruction.number].zero(effect);
  }
  leaks_->start(effect);
}

Scalar Memory::create(ir::ObjectId id, const std::optional<Scalar>& size, Contents contents,
                      Effect& effect) const {
  const Flat::Object& object = flat_.objects[id];
  Scalar made = objects_.create(id, size, effect);
  addresses_.place(id, size ? *size : objects_.size(id, made.target, effect), effect);
  if (!object.is_many() && contents == Contents::Zeros) storage_[id].zero(effect);
  if (!object.is_many() && contents == Contents::Any) storage_[id].scramble(kTrue, effect);
  const bool is_defined_elsewhere =
      contents == Contents::Any && object.kind == ObjectKind::Variable && !object.shown.instance;
  for (const Term target : is_defined_elsewhere ? storage_[id].targets(false) : std::vector<Term>())
    effect.given(ctx_.negate(is_own(id, effect.latest(target))));
  if (contents != Contents::Kept) leaks_->note_birth(id, made.target, effect);
  return made;
}

void Memory::end(ir::ObjectId id, Effect& effect) const {
  const Flat::Object& object = flat_.objects[id];
  if (!object.is_many()) {
    objects_.end(id, objects_.address(id).target, kTrue, effect);
    leaks_->note_death(id, {}, kTrue, effect);
  } else if (object.depth.first < Flat::kProcedureDepth) {
    objects_.end_all(id, effect);
    leaks_->note_death_of_all(id, effect);
  } else {
    effect.supported_if(Term::truth(!objects_.is_mortal(id) && !leaks_->counts(id)),
                        "keeping an address from alloca in a recursive function");
  }
}

void Memory::end(const Place& place, Effect& effect) const {
  for (const auto& [id, offsets] : place.targets.objects) {
    const Term when = objects_.is_in(id, place.pointer.target);
    objects_.end(id, place.pointer.target, when, effect);
    leaks_->note_death(id, place.pointer.target, when, effect);
  }
}

void Memory::havoc(const Place& place, Effect& effect) const {
  for (const auto& [id, offsets] : place.targets.objects) {
    const Term when = objects_.is_in(id, place.pointer.target);
    const Flat::Object& object = flat_.objects[id];
    if (when.is_false() || object.kind == ObjectKind::Function) continue;
    if (leaks_->involves(id) && !points_to_.held_by(id).empty())
      effect.supported_if(ctx_.negate(when), "what is lost when an object with pointers gets any value");
    if (object.is_many()) {
      // No term changes all the elements of just one of many, so a proof covers a change of them all.
      const Term changes_all = ctx_.all({when, effect.choose("all", Sort::boolean())});
      storage_[id].scramble_one(place.pointer, when, effect);
      storage_[id].scramble(changes_all, effect);
      effect.is_real = ctx_.all({effect.is_real, ctx_.negate(changes_all)});
      effect.excess = "what one of many objects from the same allocation holds, once it gets any value";
    } else {
      storage_[id].scramble(when, effect);
    }
  }
}

std::vector<Term> Memory::variables_of(ir::ObjectId id) const {
  std::vector<Term> result = storage_[id].variables();
  std::ranges::copy(objects_.variables_of(id), std::back_inserter(result));
  std::ranges::copy(leaks_->variables_of(id), std::back_inserter(result));
  return result;
}

}  // namespace hone::c::detail
