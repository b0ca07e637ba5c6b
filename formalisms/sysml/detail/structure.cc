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
  if (!made.shape->is_evaluated_in_place()) {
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

void Elaborator::note_copies(Place place) {
  const auto is_own = [&](const Datum& item) {
    return !item.options.empty() && item.options[0].instance->parent == place.owner &&
           item.options[0].instance->feature == place.feature;
  };
  const bool varies = !shape_of(place.declared().elements).variants.empty();
  const bool has_copies = std::ranges::count_if(structure(place).items, is_own) > 1;
  if (!varies && !has_copies) return;
  std::vector<Access> path = path_of(place);
  for (Access& step : path) step.index.reset();
  if (varies) read_points_.insert(path_text(path));
  if (has_copies) copied_.emplace(path_text(path), &place.declared().first());
}

void Elaborator::doubt_shared_variants() {
  for (const Input& point : algebra_.problem().inputs) {
    if (point.literals.size() < 2 || !read_points_.contains(point.name)) continue;
    const auto copies = std::ranges::find_if(copied_, [&](const auto& entry) {
      return point.name == entry.first || point.name.starts_with(entry.first + ".");
    });
    if (copies != copied_.end())
      algebra_.doubt(
          Gap(copies->second->span,
              "each copy of '" + point.name + "' may have its own variant, and only equal ones are checked"));
  }
}

const Datum& Elaborator::structure(Place place) {
  std::optional<Datum>& made = place.slot().structure;
  if (made) return *made;
  const Descent descent(depth_, kMostLevels, place.declared().first().span);
  return made.emplace(collection(place));
}

}  // namespace hone::sysml::detail
