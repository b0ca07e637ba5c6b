// Snapshots and time slices. Each is its whole once more, with the values that it redefines.

#include <algorithm>

#include "hone/formalisms/sysml/detail/elaborator.h"

namespace hone::sysml::detail {
namespace {

/// The same feature in the whole of its owner, unless the portion redefines it.
std::optional<Place> counterpart(Place place, const Element& usage) {
  Instance* whole = place.owner->whole;
  if (whole == nullptr || !whole->shape->by_element.contains(&usage)) return std::nullopt;
  return Place{whole, whole->shape->by_element.at(&usage)};
}

}  // namespace

bool Elaborator::is_sibling_portion(Place place) {
  const Element& usage = place.declared().first();
  return usage.is_portion && std::ranges::any_of(place.owner->shape->lineage, [&](const Element* at) {
           return names_.heritage(*at).is_portion_of_owner && names_.conforms(*at->owner, *usage.owner);
         });
}

bool Elaborator::is_portion_of_owner(Place place) {
  if (!place.declared().is(&Element::is_portion) || is_sibling_portion(place)) return false;
  return std::ranges::any_of(shape_of(place.declared().elements).lineage, [&](const Element* at) {
    return names_.heritage(*at).is_portion_of_owner && place.owner->shape->has(at->owner);
  });
}

/// For the one instance of the feature. The parts of a portion are portions of the parts of the whole.
Instance* Elaborator::whole_of(Place place) {
  if (is_portion_of_owner(place)) return place.owner;
  const std::optional<Place> same = counterpart(place, *place.declared().elements.back());
  if (!same || !is_composed(*same)) return nullptr;
  const Datum& owned = structure(*same);
  return owned.options.size() == 1 ? owned.options[0].instance : nullptr;
}

/// What the whole is given from outside, and what is constant, holds in its portions too.
std::optional<Datum> Elaborator::value_in_whole(Place place) {
  const std::optional<Place> same = counterpart(place, place.declared().first());
  if (!same) return std::nullopt;
  if (is_sibling_portion(place)) return value(*same);
  const auto is_constant_attribute = [](const Element* at) {
    return (at->says("constant") || at->says("const")) &&
           (at->keyword == Element::Keyword::Attribute || at->keyword == Element::Keyword::None);
  };
  if (std::ranges::any_of(place.declared().elements, is_constant_attribute)) return value(*same);
  if (!same->slot().is_given) return given_from_elsewhere(*same);
  Datum given = value(*same);
  if (algebra_.problem().machine) {
    const Gap when(place.owner->shape->lineage[0]->span,
                   "nothing says which value '" + std::string(place.declared().name) + "' has at this time");
    given.fault = algebra_.any({given.fault, algebra_.caveat(when)});
  }
  return given;
}

std::vector<Instance*> Elaborator::portions_of(Instance& whole) {
  std::vector<Instance*> found{&whole};
  for (std::size_t done = 0; done < found.size(); ++done) {
    Instance* owner = found[done];
    for (std::size_t i = 0; !owner->is_text() && i < owner->shape->features.size(); ++i) {
      if (!is_portion_of_owner({owner, i})) continue;
      for (const Datum& item : Algebra::items_of(structure({owner, i}))) {
        for (const Datum::Option& option : item.options) {
          if (option.instance->parent == owner && std::ranges::count(found, option.instance) == 0)
            found.push_back(option.instance);
        }
      }
    }
  }
  found.erase(found.begin());
  return found;
}

}  // namespace hone::sysml::detail
