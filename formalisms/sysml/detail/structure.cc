#include <algorithm>

#include "hone/formalisms/sysml/detail/elaborator.h"

namespace hone::sysml::detail {
namespace {

constexpr std::size_t kMostInstances = 200'000;

/// `variant v;` is the usage that it names.
const Element* identity_of(Names& names, const Element& variant) {
  const Elements& generals = names.heritage(variant).generals;
  return !variant.references.empty() && generals.size() > 1 ? generals[0] : &variant;
}

bool is_evaluated_in_place(const Shape& shape) {
  using enum Element::Keyword;
  return shape.has(Calc) || shape.has(Constraint) || shape.has(Requirement);
}

/// Drops the individuals that have come before.
void drop_repeats(std::vector<Datum>& items) {
  absl::flat_hash_set<const Instance*> seen;
  std::erase_if(items, [&](const Datum& item) {
    if (item.options.size() != 1) return false;
    const Instance& one = *item.options[0].instance;
    return !one.is_text() && one.identity == nullptr && !seen.insert(&one).second;
  });
}

}  // namespace

std::vector<Access> path_of(Place place) {
  std::vector<Access> path = place.owner->path;
  path.push_back({std::string(place.declared().name)});
  return path;
}

Elaborator::Elaborator(Names& names, Algebra& algebra, Budget& budget, Unknowns unknowns)
    : names_(names), algebra_(algebra), budget_(budget), unknowns_(std::move(unknowns)) {
  algebra.compare_structures_by(
      [this](Instance& a, Instance& b, const Span& at) { return equal_structures(a, b, at); });
}

const Shape& Elaborator::shape_of(const Elements& elements) {
  return shapes_.try_emplace(elements, names_, elements).first->second;
}

Instance& Elaborator::instantiate(const Elements& elements, Instance* parent, Access access) {
  if (instances_.size() >= kMostInstances)
    throw Gap(elements[0]->span,
              "there are more than " + std::to_string(kMostInstances) + " instances and calls");
  budget_.poll();
  Instance made{&shape_of(elements), parent};
  if (elements[0]->kind != Element::Kind::Package) {
    for (const Gap& gap : made.shape->gaps) algebra_.doubt(gap);
  }
  if (parent != nullptr) {
    made.path = parent->path;
    made.is_within_scope = parent->is_within_scope;
    made.is_call = parent->is_call;
    made.active = parent->active;
  }
  if (!access.name.empty()) made.path.push_back(std::move(access));
  return instances_.emplace_back(std::move(made));
}

Instance& Elaborator::make_root(const Element& scope) {
  root_ = statics_[&scope] = &instantiate({&scope}, nullptr, {});
  root_->is_within_scope = scope.kind != Element::Kind::Package;
  return *root_;
}

Instance& Elaborator::static_instance(const Element& element) {
  if (const auto known = statics_.find(&element); known != statics_.end()) return *known->second;
  if (element.kind == Element::Kind::Usage && !is_variant(element)) {
    if (const std::optional<Place> place = locate(element, nullptr)) {
      const Datum object = algebra_.expect(Datum::Kind::Object, structure(*place), element.span);
      return *object.options[0].instance;
    }
  }
  Instance& made =
      instantiate({&element}, nullptr, {element.owner == nullptr ? "" : qualified_name(element)});
  if (is_variant(element)) made.identity = identity_of(names_, element);
  return *(statics_[&element] = &made);
}

Instance& Elaborator::receiver(const Element& transition, Instance& holder) {
  if (payload_of(transition) == nullptr) return holder;
  Instance& made = instantiate({&transition}, &holder, {});
  made.path.clear();
  made.is_within_scope = false;
  made.is_payload = true;
  return made;
}

Datum Elaborator::literal(const Element& element) {
  const Element* valued = shape_of({&element}).with(&Element::value);
  if (valued == nullptr) return Datum::object(static_instance(element));
  return evaluate(*valued->value, {nullptr, valued->owner});
}

Datum Elaborator::string(const std::string& text) {
  Instance*& known = strings_[text];
  if (known == nullptr) {
    std::vector<std::string>& texts = algebra_.problem().texts;
    known =
        &instances_.emplace_back(Instance{.text = text, .text_index = algebra_.constant(std::ssize(texts))});
    texts.push_back(text);
  }
  return Datum::object(*known);
}

Datum Elaborator::string_at(Term index) {
  return Datum::object(instances_.emplace_back(Instance{.text_index = index}));
}

Instance& Elaborator::child(Place place, const Element* variant, std::optional<std::size_t> index) {
  const Feature& feature = place.declared();
  Elements elements = feature.elements;
  if (variant != nullptr) elements.push_back(variant);
  if (is_portion_of_owner(place))
    std::ranges::copy(place.owner->shape->lineage, std::back_inserter(elements));
  Instance& made = instantiate(elements, place.owner, {std::string(feature.name), index, variant});
  made.feature = place.feature;
  if (!is_evaluated_in_place(*made.shape)) {
    made.is_payload = place.owner->is_payload;
    made.is_arbitrary = place.owner->is_arbitrary || made.is_payload || is_reference(place);
  }
  // Each transition may call the same payload by another name.
  if (place.owner->shape->lineage[0]->kind == Element::Kind::Transition) made.path.clear();
  if (variant == nullptr && !index) made.whole = whole_of(place);
  if (variant != nullptr) made.identity = identity_of(names_, *variant);
  return made;
}

const Element* Elaborator::fixed_variant(Place place) {
  const Shape& shape = shape_of(place.declared().elements);
  const Element* valued = shape.with(&Element::value);
  if (valued == nullptr || valued->value->kind != Expression::Kind::Name) return nullptr;
  const Element* named = names_.resolve(valued->value->name, valued->owner).element;
  const auto found = std::ranges::find_if(shape.variants, [&](const Element* variant) {
    return variant->is_variant && (variant == named || identity_of(names_, *variant) == named);
  });
  return found == shape.variants.end() ? nullptr : *found;
}

bool Elaborator::is_composed(Place place) {
  const Shape& shape = shape_of(place.declared().elements);
  if (place.slot().is_pinned || referent(place)) return false;
  const Element* valued = shape.with(&Element::value);
  const bool varies = !shape.variants.empty() && shape.variants[0]->is_variant;
  if (valued != nullptr)
    return varies && (fixed_variant(place) != nullptr || valued->binds == Element::Binds::ByDefault);
  return varies || (!shape.scalar && shape.variants.empty());
}

Datum Elaborator::variation(Place place) {
  const Shape& shape = shape_of(place.declared().elements);
  const Element* fixed = fixed_variant(place);
  if (fixed != nullptr && shape.with(&Element::value)->binds != Element::Binds::ByDefault)
    return Datum::object(child(place, fixed, std::nullopt));
  Input point{.kind = Input::Kind::Variant, .type = "variation", .literals = shape.variants};
  point.path = path_of(place);
  for (Access& step : point.path) step.index.reset();  // One variant serves every copy.
  point.name = path_text(point.path);
  if (!place.owner->is_within_scope) point.path.clear();
  if (fixed != nullptr) point.usual = std::ranges::find(shape.variants, fixed) - shape.variants.begin();
  const auto [selector, is_new] =
      selectors_.try_emplace(point.name + "@" + detail::place(place.declared().first().span));
  if (is_new) selector->second = add_input(place, point, Sort::integer());
  Datum choice{Datum::Kind::Object};
  for (const Element* variant : shape.variants) {
    Instance& made = child(place, variant, std::nullopt);
    const Term chosen = algebra_.is(selector->second, std::ssize(choice.options));
    made.active = algebra_.all({made.active, chosen});
    choice.options.push_back({chosen, &made});
  }
  return choice;
}

/// The values of the features beside it that specialise it.
Datum Elaborator::subsetting(Place place) {
  const Feature& feature = place.declared();
  std::vector<Datum> members;
  for (std::size_t i = 0; i < place.owner->shape->features.size(); ++i) {
    const Place other{place.owner, i};
    if (i != place.feature && std::ranges::any_of(feature.elements, [&](const Element* element) {
          return names_.conforms(other.declared().first(), *element);
        }))
      members.push_back(value(other));
  }
  Datum all = algebra_.sequence(members);
  drop_repeats(all.items);
  return all;
}

/// `subparts` and `subitems`, which each composite part or item subsets without saying so.
std::optional<Datum> Elaborator::library_feature(Instance& owner, std::string_view name, const Span& at) {
  using enum Element::Keyword;
  if (owner.is_text() || (name != "subparts" && name != "subitems")) return std::nullopt;
  if (!owner.shape->has(Part) && !owner.shape->has(Item)) return std::nullopt;
  std::vector<Datum> members;
  for (std::size_t i = 0; i < owner.shape->features.size(); ++i) {
    const Feature& feature = owner.shape->features[i];
    const Shape& shape = shape_of(feature.elements);
    const bool is_of_the_kind = shape.has(Part) || (name == "subitems" && shape.has(Item));
    const bool is_composite =
        !feature.is(&Element::is_portion) && (feature.first().is_abstract || !is_reference({&owner, i}));
    if (is_of_the_kind && is_composite && !is_self(feature.first())) members.push_back(value({&owner, i}));
  }
  Datum all = algebra_.sequence(members);
  drop_repeats(all.items);
  if (owner.is_arbitrary || !owner.shape->unresolved.empty()) {
    const Gap more(at, "'" + text_of(at) + "' may have more members than its type declares");
    all.fault = algebra_.any({all.fault, algebra_.caveat(more)});
  }
  return all;
}

std::optional<Elaborator::Multiplicity> Elaborator::multiplicity(Place place) {
  const Elements& elements = place.declared().elements;
  const auto found = std::ranges::find_if(elements, &Element::upper);
  if (found == elements.end()) return std::nullopt;
  const Element& counted = **found;
  const auto bound = [&](const Expression* given) -> std::optional<Number> {
    if (given->kind == Expression::Kind::Infinity) return std::nullopt;
    const auto count = algebra_.known(evaluate(Datum::Kind::Number, *given, {place.owner, counted.owner}));
    if (!count || !count->is_integer())
      throw Gap(given->span, "this multiplicity is not a fixed whole number");
    return count;
  };
  const std::optional<Number> most = bound(counted.upper);
  return Multiplicity{&counted,
                      counted.lower != nullptr ? bound(counted.lower).value_or(0) : most.value_or(0), most};
}

/// Whether every number of members that is allowed can be checked, with the number as an input.
bool Elaborator::has_free_count(Place place, const Multiplicity& allowed, const Datum& known) {
  constexpr int most_optional = 8;
  const Shape& shape = shape_of(place.declared().elements);
  const Number least = std::max(allowed.least, Number(std::ssize(known.items)));
  if (!is_free(place) || !allowed.most || *allowed.most <= least || *allowed.most - least > most_optional)
    return false;
  if (!shape.variants.empty() || is_evaluated_in_place(shape) || shape.has(Element::Keyword::State) ||
      shape.has(Element::Keyword::Action) || place.owner->is_call)
    return false;
  for (const Instance* above = place.owner; above != nullptr; above = above->parent) {
    if (above->shape->has(allowed.element)) return false;  // It would contain itself.
  }
  return true;
}

void Elaborator::add_optional_members(Place place, const Number& most, std::vector<Datum>& members) {
  const Term count = count_input(place, std::ssize(members), most);
  while (Number(std::ssize(members)) < most) {
    const Term exists = algebra_.make(Op::Lt, {algebra_.constant(std::ssize(members)), count});
    Instance& optional = child(place, nullptr, most == 1 ? std::nullopt : std::optional(members.size()));
    optional.active = algebra_.all({optional.active, exists});
    members.emplace_back(Datum::object(optional)).present = exists;
  }
}

Datum Elaborator::collection(Place place) {
  const Feature& feature = place.declared();
  const Shape& shape = shape_of(feature.elements);
  const bool varies = !shape.variants.empty() && shape.variants[0]->is_variant;
  const std::optional<Multiplicity> allowed = shape.scalar ? std::nullopt : multiplicity(place);
  if (!allowed) return varies ? variation(place) : Datum::object(child(place, nullptr, {}));
  const auto& [counted, least, most] = *allowed;
  if (least > kMostItems) throw Gap(counted->upper->span, "a multiplicity above 10000 is not instantiated");
  Datum all = subsetting(place);
  std::vector<Datum>& members = all.items;
  const auto is_fixed = [&] { return std::ranges::all_of(members, &Term::is_true, &Datum::present); };
  const bool has_fixed_subsets = is_fixed();
  const bool is_counted = has_fixed_subsets && has_free_count(place, *allowed, all);
  const std::optional<Datum> chosen = varies ? std::optional(variation(place)) : std::nullopt;
  if (varies && members.empty() && least == 0) members.push_back(*chosen);
  while (Number(std::ssize(members)) < least) {
    const auto index = least == 1 && !is_counted ? std::nullopt : std::optional(members.size());
    members.push_back(chosen ? *chosen : Datum::object(child(place, nullptr, index)));
  }
  if (is_counted) add_optional_members(place, most.value_or(0), members);
  const std::string name = "'" + std::string(feature.name) + "'";
  if (!most || Number(std::ssize(members)) < *most || !has_fixed_subsets) {
    const Gap more(counted->span, name + " may have more members than the " + std::to_string(members.size()) +
                                      " that are checked");
    all.fault = algebra_.any({all.fault, algebra_.caveat(more)});
  }
  if (varies && least == 0)
    all.fault =
        algebra_.any({all.fault, algebra_.caveat(Gap(counted->span, name + " may have no variant at all"))});
  return most == 1 && members.size() == 1 && is_fixed() ? algebra_.single(all, counted->span) : all;
}

const Datum& Elaborator::structure(Place place) {
  std::optional<Datum>& made = place.slot().structure;
  if (made) return *made;
  const Descent descent(depth_, kMostLevels, place.declared().first().span);
  return made.emplace(collection(place));
}

}  // namespace hone::sysml::detail
