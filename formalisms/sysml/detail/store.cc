#include "hone/formalisms/sysml/detail/store.h"

#include <algorithm>

namespace hone::sysml::detail {
namespace {

using Keyword = Element::Keyword;
using DatumKind = Datum::Kind;

}  // namespace

Store::Store(Elaborator& elaborator)
    : elaborator_(elaborator), algebra_(elaborator.algebra()), fault_(scratch()) {}

Store::Cell Store::scratch() {
  before_.push_back(kFalse);
  now_.push_back(kFalse);
  return before_.size() - 1;
}

Store::Cell Store::declare(const std::string& name, Sort sort) {
  const Cell cell = lasting_.emplace_back(scratch());
  before_[cell] = now_[cell] = algebra_.ctx().variable(name + "#" + std::to_string(cell), sort);
  variables_.insert(before_[cell]);
  return cell;
}

void Store::reset() {
  now_ = before_;
  path_ = kTrue;
  leeway_ = {};
}

void Store::touch(std::map<Term, Term>& accesses, Term variable, Term when) {
  if (!variables_.contains(variable) || when.is_false()) return;
  Term& known = accesses.try_emplace(variable, kFalse).first->second;
  known = algebra_.any({known, when});
}

void Store::set(Cell cell, Term value) {
  now_[cell] = value;
  touch(leeway_.touched.writes, before_[cell], path_);
}

void Store::note_reads(const Datum& value, Term needed) {
  for (const Term variable : hone::variables_of(algebra_.ctx(), std::vector{value.term, value.fault}))
    touch(leeway_.touched.reads, variable, algebra_.all({path_, needed}));
}

Footprint Store::footprint_of(const std::function<void()>& work) {
  Footprint outer = std::exchange(leeway_.touched, {});
  work();
  Footprint own = std::exchange(leeway_.touched, std::move(outer));
  for (const auto& [variable, when] : own.reads) touch(leeway_.touched.reads, variable, when);
  for (const auto& [variable, when] : own.writes) touch(leeway_.touched.writes, variable, when);
  return own;
}

std::vector<Term> Store::variables() const {
  std::vector<Term> all;
  all.reserve(lasting_.size());
  for (const Cell cell : lasting_) all.push_back(before_[cell]);
  return all;
}

Machine::Step Store::step() const {
  Machine::Step made{.fault = now_[fault_], .leeway = leeway_};
  for (const Cell cell : lasting_) made.next.push_back(now_[cell]);
  return made;
}

void Store::branch(const std::vector<Branch>& branches) {
  const std::vector<Term> entry = now_;
  std::vector<Term> merged = entry;
  const Term outer = path_;
  std::vector<Term> is_reached{outer};
  for (const Branch& earlier : branches)
    is_reached.push_back(algebra_.all({is_reached.back(), algebra_.ctx().negate(earlier.first)}));
  for (std::size_t i = branches.size(); i-- > 0;) {
    if (branches[i].first.is_false() && !is_learning_) continue;
    now_ = entry;
    path_ = algebra_.all({is_reached[i], branches[i].first});
    branches[i].second();
    for (Cell cell = 0; cell < merged.size(); ++cell)
      merged[cell] = algebra_.ite(branches[i].first, now_[cell], merged[cell]);
  }
  now_ = std::move(merged);
  path_ = outer;
}

Substitution Store::present() {
  TermMap<Term> changed;
  for (const Cell cell : lasting_) {
    if (now_[cell] != before_[cell]) changed[before_[cell]] = now_[cell];
  }
  return {algebra_.ctx(), std::move(changed)};
}

Term Store::evaluate(DatumKind kind, const Expression& expression, const Frame& frame, Term needed) {
  Datum value = kind == DatumKind::Boolean ? Datum::boolean(kFalse) : Datum::number(algebra_.constant(0));
  if (is_learning_) return value.term;
  try {
    value = elaborator_.evaluate(kind, expression, frame);
  } catch (const Gap& gap) {
    value.fault = algebra_.fault_of(gap);
  }
  Datum seconds = Datum::number(algebra_.constant(1));
  seconds.dimension = {{"s", 1}};
  if (kind == DatumKind::Number) algebra_.align(value, seconds, expression.span);
  note_reads(value, needed);
  Substitution now = present();
  set(fault_, algebra_.any({get(fault_), algebra_.all({needed, now(value.fault)})}));
  return now(value.term);
}

void Store::learn(Place place, const Datum& value) {
  auto known = std::ranges::find(attributes_, place, &Attribute::place);
  if (known == attributes_.end()) known = attributes_.insert(known, {place, value.kind, value.dimension});
  if (value.has_unit) known->dimension = value.dimension;
  known->has_unit |= value.has_unit;
  known->is_whole &= !algebra_.ctx().sort(value.term).is_real();
  for (const Datum::Option& option : value.options) {
    known->is_text |= option.instance->is_text();
    if (std::ranges::count(objects_, option.instance) == 0) objects_.push_back(option.instance);
  }
}

Datum Store::reading(const Attribute& attribute) {
  const Term held = variable(attribute.value);
  if (attribute.is_text) return elaborator_.string_at(held);
  Datum read{.kind = attribute.kind, .dimension = attribute.dimension, .has_unit = attribute.has_unit};
  if (attribute.initial) read.nature = attribute.initial->nature;
  if (attribute.kind != DatumKind::Object) read.term = held;
  for (std::size_t i = 0; attribute.kind == DatumKind::Object && i < objects_.size(); ++i) {
    if (!objects_[i]->is_text())
      read.options.push_back({algebra_.is(held, static_cast<std::int64_t>(i)), objects_[i]});
  }
  return read;
}

Term Store::index_of(const Attribute& attribute, const Instance& object, const Span& at) {
  if (attribute.is_text && object.is_text()) return object.text_index;
  const auto known = std::ranges::find(objects_, &object);
  // The attributes of these would go on changing after the assignment.
  if (known == objects_.end() || attribute.is_text || object.is_payload || object.is_call)
    throw Gap(at, "assigning a value that is made on the way has no meaning here");
  return algebra_.constant(known - objects_.begin());
}

void Store::declare_attributes() {
  is_learning_ = false;
  capture_first_values();
  for (Attribute& attribute : attributes_) {
    attribute.is_given = attribute.place.slot().is_given;
    try {
      attribute.initial =
          algebra_.single(elaborator_.value(attribute.place), attribute.place.declared().first().span);
      learn(attribute.place, *attribute.initial);
    } catch (const Gap&) {
      attribute.is_unset = declare("unset", Sort::boolean());  // It counts only if it is read that way.
    }
  }
  for (Attribute& attribute : attributes_) {
    const Feature& feature = attribute.place.declared();
    const std::optional<ScalarType>& type = elaborator_.shape_of(feature.elements).scalar;
    const bool is_real = attribute.kind == DatumKind::Number &&
                         (type ? type->kind == ScalarType::Kind::Real : !attribute.is_whole);
    const Sort number = is_real ? Sort::real() : Sort::integer();
    attribute.value =
        declare(std::string(feature.name), attribute.kind == DatumKind::Boolean ? Sort::boolean() : number);
    Datum read = reading(attribute);
    if (attribute.is_unset)
      read.fault = algebra_.hazard(variable(*attribute.is_unset), feature.first().span,
                                   "it is read before it has a value");
    Elaborator::pin(attribute.place, std::move(read));
  }
  elaborator_.forget_values();
  elaborator_.set_changing(variables());
  release_changing_structures();
}

void Store::write(const Attribute& attribute, Datum value, const Span& at) {
  value = algebra_.expect(attribute.kind, std::move(value), at);
  const Sort sort = algebra_.ctx().sort(variable(attribute.value));
  const auto is_its_own = [&](const Datum::Option& option) {
    return option.instance->parent == attribute.place.owner &&
           option.instance->feature == attribute.place.feature;
  };
  // The attribute holds the instance itself, so a copy would change with its original.
  if (!std::ranges::all_of(value.options, is_its_own) && elaborator_.has_changing_fields(value))
    throw Gap(at, "copying a structured value whose features change has no meaning here");
  if (value.kind == DatumKind::Object) value.term = algebra_.constant(0);
  for (const auto& [when, instance] : value.options)
    value.term = algebra_.ite(when, index_of(attribute, *instance, at), value.term);
  if (value.kind == DatumKind::Number) {
    Datum held = elaborator_.value(attribute.place);
    algebra_.align(value, held, at);
    const Term whole = sort.is_int() ? algebra_.floor(value).term : algebra_.real(value.term);
    const Term is_cut =
        sort.is_int() ? algebra_.ctx().negate(algebra_.make(Op::Eq, {whole, value.term})) : kFalse;
    value = Datum::number(
        whole, algebra_.any({value.fault, algebra_.hazard(is_cut, at, "an integer is given a fraction")}));
  }
  note_reads(value, kTrue);
  Substitution now = present();
  set(fault_, algebra_.any({get(fault_), now(value.fault)}));
  set(attribute.value, now(value.term));
  if (attribute.is_unset) set(*attribute.is_unset, kFalse);
}

void Store::assign(const Element& assignment, Instance& holder) {
  const Frame frame{&holder, assignment.owner};
  elaborator_.parts().mark_read(&assignment);
  ++assignments_;
  const Place place = elaborator_.storage_of(elaborator_.place_of(*assignment.operands[0], frame));
  const Expression& source = *assignment.operands[1];
  const auto given = [&] {
    return algebra_.single(elaborator_.conformed(place, elaborator_.evaluate(source, frame), source.span),
                           source.span);
  };
  if (is_learning_) {
    learn(place, given());
    return;
  }
  const auto is_constant = [](const Element* at) { return at->says("constant") || at->says("const"); };
  if (std::ranges::any_of(place.declared().elements, is_constant))
    throw Gap(assignment.span, "this assigns to a constant");
  if (place.owner->is_payload) throw Gap(assignment.span, "assigning to a payload has no meaning here");
  if (place.owner->is_arbitrary)
    algebra_.note(
        Gap(assignment.span, "this assigns through a reference, which may stand for another part too"));
  const auto attribute = std::ranges::find(attributes_, place, &Attribute::place);
  const Datum value = given();
  if (attribute == attributes_.end()) throw Gap(assignment.span, "this assignment has no meaning here");
  Leeway::Moment& moment = leeway_.moments.emplace_back(Leeway::Moment{path_, {}});
  for (const Cell cell : lasting_) moment.values.push_back(now_[cell]);
  write(*attribute, value, source.span);
}

Instance& Store::performance_of(const Element& action, Instance& holder) {
  if (const auto feature = holder.shape->by_element.find(&action);
      feature != holder.shape->by_element.end()) {
    const Datum& own = elaborator_.structure({&holder, feature->second});
    if (own.options.size() != 1)
      throw Gap(action.span, "a step that is not exactly one action has no meaning here");
    return *own.options[0].instance;
  }
  Instance*& made = performances_[{&action, &holder}];
  if (made == nullptr) made = &elaborator_.instantiate({&action}, &holder, {});
  return *made;
}

StepOrder Store::steps_in_order(const Instance& action) {
  if (!action.shape->unresolved.empty()) algebra_.note(unresolved(*action.shape->unresolved[0]));
  return order_of(action);
}

void Store::perform(const Element& action, Instance& holder) {
  Instance& own = performance_of(action, holder);
  const StepOrder order = steps_in_order(own);
  restart(own);
  std::vector<Footprint> footprints;
  footprints.reserve(order.steps.size());
  for (const Element* step : order.steps) footprints.push_back(footprint_of([&] { run(*step, own); }));
  for (const auto& [first, second] : order.unordered)
    leeway_.races.push_back(
        {{path_, order.gap_of(first, second).what()}, footprints[first], footprints[second]});
}

void Store::run(const Element& action, Instance& holder) {
  constexpr int deepest = 64;
  try {
    const Descent descent(depth_, deepest, action.span);
    const auto take = [&](std::size_t i) {
      return [&, i] {
        if (i < action.branches.size()) run(*action.branches[i], holder);
      };
    };
    switch (action.keyword) {
      case Keyword::Assign: assign(action, holder); return;
      case Keyword::Send: return;  // Any event may come at any time, so a sent one adds none.
      case Keyword::If:
        branch({{evaluate(DatumKind::Boolean, *action.operands[0], {&holder, action.owner}), take(0)},
                {kTrue, take(1)}});
        return;
      case Keyword::Accept:
      case Keyword::Loop:
      case Keyword::Control:
        throw Gap(action.span, "loops, forks and waiting within an action have no meaning here");
      default: perform(action, holder); return;
    }
  } catch (const Gap& gap) {
    if (!is_learning_) fail(gap);
  }
}

}  // namespace hone::sysml::detail
