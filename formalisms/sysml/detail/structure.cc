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

const Element* with_multiplicity(const Feature& feature) {
  const auto found = std::ranges::find_if(feature.elements, &Element::upper);
  return found == feature.elements.end() ? nullptr : *found;
}

}  // namespace

const Shape& Elaborator::shape_of(const Elements& elements) {
  return shapes_.try_emplace(elements, names_, elements).first->second;
}

Instance& Elaborator::instantiate(const Elements& elements, Instance* parent, Access access) {
  if (instances_.size() >= kMostInstances)
    throw Gap(elements[0]->span,
              "there are more than " + std::to_string(kMostInstances) + " instances and calls");
  Instance made{&shape_of(elements), parent};
  if (elements[0]->kind != Element::Kind::Package) {
    for (const Gap& gap : made.shape->gaps) algebra_.note(gap);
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
      const Datum object = Algebra::expect(Datum::Kind::Object, structure(*place), element.span);
      return *object.options[0].instance;
    }
  }
  Instance& made =
      instantiate({&element}, nullptr, {element.owner == nullptr ? "" : qualified_name(element)});
  if (is_variant(element)) made.identity = identity_of(names_, element);
  return *(statics_[&element] = &made);
}

Datum Elaborator::literal(const Element& element) {
  const Element* valued = shape_of({&element}).with(&Element::value);
  if (valued == nullptr) return Datum::object(static_instance(element));
  return evaluate(*valued->value, {nullptr, valued->owner});
}

Datum Elaborator::string(const std::string& text) {
  Instance*& known = strings_[text];
  if (known == nullptr) known = &instances_.emplace_back(Instance{.text = text});
  return Datum::object(*known);
}

Instance& Elaborator::child(Place place, const Element* variant, std::optional<std::size_t> index) {
  const Feature& feature = place.declared();
  Elements elements = feature.elements;
  if (variant != nullptr) elements.push_back(variant);
  Instance& made = instantiate(elements, place.owner, {std::string(feature.name), index, variant});
  made.feature = place.feature;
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
  if (place.slot().is_pinned) return false;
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
  point.path = place.owner->path;
  point.path.push_back({std::string(place.declared().name)});
  for (Access& step : point.path) step.index.reset();  // One variant serves every copy.
  point.name = path_text(point.path);
  if (!place.owner->is_within_scope) point.path.clear();
  if (fixed != nullptr) point.usual = std::ranges::find(shape.variants, fixed) - shape.variants.begin();
  const auto [selector, is_new] =
      selectors_.try_emplace(point.name + "@" + detail::place(place.declared().first().span));
  if (is_new) selector->second = add_input(point, Sort::integer());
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
std::vector<Datum> Elaborator::subsetting(Place place) {
  const Feature& feature = place.declared();
  std::vector<Datum> members;
  for (std::size_t i = 0; i < place.owner->shape->features.size(); ++i) {
    const Place other{place.owner, i};
    if (i != place.feature && std::ranges::any_of(feature.elements, [&](const Element* element) {
          return names_.conforms(other.declared().first(), *element);
        }))
      members.push_back(value(other));
  }
  return algebra_.sequence(members).items;
}

Datum Elaborator::collection(Place place) {
  const Feature& feature = place.declared();
  const Shape& shape = shape_of(feature.elements);
  const bool varies = !shape.variants.empty() && shape.variants[0]->is_variant;
  const Element* counted = with_multiplicity(feature);
  if (counted == nullptr || shape.scalar)
    return varies ? variation(place) : Datum::object(child(place, nullptr, {}));
  const auto bound = [&](const Expression* given) -> std::optional<Number> {
    if (given->kind == Expression::Kind::Infinity) return std::nullopt;
    const auto count = algebra_.known(evaluate(Datum::Kind::Number, *given, {place.owner, counted->owner}));
    if (!count || !count->is_integer())
      throw Gap(given->span, "this multiplicity is not a fixed whole number");
    return count;
  };
  const std::optional<Number> most = bound(counted->upper);
  const Number least = counted->lower != nullptr ? bound(counted->lower).value_or(0) : most.value_or(0);
  if (least > kMostItems) throw Gap(counted->upper->span, "a multiplicity above 10000 is not instantiated");
  std::vector<Datum> members = subsetting(place);
  const std::optional<Datum> chosen = varies ? std::optional(variation(place)) : std::nullopt;
  if (varies && members.empty() && least == 0) members.push_back(*chosen);
  while (Number(std::ssize(members)) < least) {
    const auto index = least == 1 ? std::nullopt : std::optional(members.size());
    members.push_back(chosen ? *chosen : Datum::object(child(place, nullptr, index)));
  }
  Datum all = most == 1 && members.size() == 1 ? members[0] : algebra_.sequence(members);
  if (!most || Number(std::ssize(members)) < *most) {
    all.fault = algebra_.any(
        {all.fault, algebra_.caveat(Gap(
                        counted->span, "'" + std::string(feature.name) + "' may have more members than the " +
                                           std::to_string(members.size()) + " that are checked"))});
  }
  return all;
}

const Datum& Elaborator::structure(Place place) {
  std::optional<Datum>& made = place.slot().structure;
  if (made) return *made;
  const Descent descent(depth_, kMostLevels, place.declared().first().span);
  return made.emplace(collection(place));
}

}  // namespace hone::sysml::detail
