#include "hone/formalisms/c/detail/memory/objects.h"

namespace hone::c::detail {

Objects::Objects(Arithmetic& arithmetic, Variables& variables, const Flat& flat, const Usage& usage,
                 Lowered& lowered)
    : arithmetic_(arithmetic),
      ctx_(arithmetic.ctx()),
      flat_(flat),
      pointer_type_{ir::Type::Kind::Pointer, lowered.unit->pointer_bits},
      largest_(ir::largest_object(pointer_type_.bits)),
      is_for_termination_(lowered.is_for_termination) {
  std::int64_t ranges = 0;
  for (ir::ObjectId id = 0; id < flat.objects.size(); ++id) {
    const Flat::Object& object = flat.objects[id];
    const bool is_mortal = usage.objects[id].is_mortal && object.kind < Flat::Object::Kind::Argv;
    const bool has_lives = object.repeats && (is_mortal || object.is_many());
    Entry& entry =
        entries_.emplace_back(Entry{has_lives || object.is_many() ? ++ranges * kMostObjects : id + 1});
    lowered.objects.push_back(object.shown);
    lowered.objects.back().id = entry.id;
    lowered.objects.back().many = object.is_many();
    lowered.objects.back().has_lives = has_lives;
    const bool is_used = id != Flat::kExternal || usage.meets_the_outside;
    if (!object.size && is_used) entry.size = variables.add_for(id, "@size", kAddress);
    if (is_mortal) entry.alive = variables.add_for(id, "@alive", ir::kBool);
    if (has_lives)
      entry.next = variables.add(object.shown.name + "@id", arithmetic.sort(kAddress), {.object = id});
    if (object.is_many()) lowered.objects.back().next_id = entry.next;
  }
  if (usage.compares_the_dead)
    reuse_ = {variables.add("@died", Sort::boolean()), variables.add("@reused", Sort::boolean())};
}

Scalar Objects::pointer(const Scalar& offset, Term target) const {
  return {pointer_type_, offset.term, offset.low, offset.high, target};
}

Scalar Objects::address(ir::ObjectId id) const {
  return pointer(arithmetic_.number(0), entries_[id].next.value_or(arithmetic_.number(entries_[id].id).term));
}

Term Objects::is_in(ir::ObjectId id, Term target) const {
  const Entry& entry = entries_[id];
  if (target == entry.next) return kTrue;
  return entry.id >= kMostObjects
             ? arithmetic_.within(arithmetic_.tag(target), entry.id, entry.id + kMostObjects - 1)
             : arithmetic_.is(arithmetic_.tag(target), entry.id);
}

Scalar Objects::ordinal(ir::ObjectId id, Term target) const {
  Scalar result = arithmetic_.minus(arithmetic_.tag(target), arithmetic_.number(entries_[id].id));
  result.low = std::max<Number>(result.low, 0);
  result.high = std::clamp<Number>(result.high, result.low, std::max<Number>(result.low, kMostObjects - 1));
  return ctx_.is_constant(result.term) ? arithmetic_.any(kAddress, result.term) : result;
}

Term Objects::get(Term variable, ir::ObjectId id, Term target) const {
  return flat_.objects[id].is_many() ? ctx_.make(Op::Select, {variable, ordinal(id, target).term}) : variable;
}

void Objects::set(Term variable, ir::ObjectId id, Term target, Term value, Term when, Effect& effect) const {
  if (!flat_.objects[id].is_many() || when.is_false()) {
    effect.set_if(when, variable, value);
    return;
  }
  const Term before = effect.latest(variable);
  effect.updates[variable] = ctx_.make(
      Op::Store, {before, ordinal(id, target).term, ctx_.ite(when, value, get(before, id, target))});
}

Term Objects::is_alive(ir::ObjectId id, Term target) const {
  const Entry& entry = entries_[id];
  const Flat::Object& object = flat_.objects[id];
  if (!entry.alive || (!object.is_allocated() && target == address(id).target)) return kTrue;
  return ctx_.all({get(*entry.alive, id, target),
                   entry.next && !object.is_many() ? ctx_.eq(target, *entry.next) : kTrue});
}

Scalar Objects::size(ir::ObjectId id, Term target, Effect& effect) const {
  const Flat::Object& object = flat_.objects[id];
  if (!entries_[id].size) return arithmetic_.number(static_cast<std::int64_t>(object.size.value_or(0)));
  const Scalar size = arithmetic_.any(kAddress, get(*entries_[id].size, id, target));
  // The program has not made these, so nothing else bounds them.
  if (object.kind > Flat::Object::Kind::Argv)
    effect.given(arithmetic_.within(size, object.kind == Flat::Object::Kind::Strings ? 1 : 0, largest_));
  return size;
}

void Objects::start(Effect& effect) const {
  for (const Entry& entry : entries_) {
    if (entry.next) effect.updates[*entry.next] = arithmetic_.number(entry.id).term;
    if (entry.alive) effect.updates[*entry.alive] = zero_of(ctx_, *entry.alive);
  }
  if (reuse_) effect.updates[reuse_->died] = effect.updates[reuse_->made_since] = kFalse;
}

void Objects::advance(const Entry& entry, Effect& effect) const {
  const Scalar next = arithmetic_.any(kAddress, *entry.next);
  const std::int64_t last = entry.id + kMostObjects - 2;
  effect.given(arithmetic_.within(next, entry.id, last));
  const Term following = arithmetic_.plus(next, arithmetic_.number(1)).term;
  // No loop ends for lack of ids.
  effect.updates[next.term] =
      is_for_termination_ ? ctx_.ite(arithmetic_.is(next, last), next.term, following) : following;
}

Scalar Objects::create(ir::ObjectId id, const std::optional<Scalar>& size, Effect& effect) const {
  const Entry& entry = entries_[id];
  Scalar made = address(id);
  if (size) effect.defined_if(arithmetic_.within(*size, 0, largest_), ir::Fault::TooLarge);
  if (size && entry.size)
    set(*entry.size, id, made.target, arithmetic_.convert(*size, kAddress).term, kTrue, effect);
  if (entry.alive) set(*entry.alive, id, made.target, kTrue, kTrue, effect);
  if (entry.alive && reuse_) effect.updates[reuse_->made_since] = reuse_->died;
  if (flat_.objects[id].is_many()) advance(entry, effect);
  return made;
}

void Objects::end(ir::ObjectId id, Term target, Term when, Effect& effect) const {
  const Entry& entry = entries_[id];
  if (!entry.alive) return;
  set(*entry.alive, id, target, kFalse, when, effect);
  if (reuse_) effect.set_if(when, reuse_->died, kTrue);
  if (entry.next && !flat_.objects[id].is_many()) advance(entry, effect);
}

void Objects::end_all(ir::ObjectId id, Effect& effect) const {
  if (const auto alive = entries_[id].alive) effect.updates[*alive] = zero_of(ctx_, *alive);
}

std::vector<Term> Objects::variables_of(ir::ObjectId id) const {
  return entries_[id].size ? std::vector{*entries_[id].size} : std::vector<Term>();
}

}  // namespace hone::c::detail
