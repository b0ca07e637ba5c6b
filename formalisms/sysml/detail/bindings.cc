#include <algorithm>

#include "hone/formalisms/sysml/detail/elaborator.h"

namespace hone::sysml::detail {
namespace {

/// The other end of a binding or a flow.
struct Partner {
  const Path* path;
  Frame frame;
  bool is_binding;
};

std::vector<Partner> partners_of(Place place) {
  std::vector<Partner> found;
  for (Instance* holder = place.owner; holder != nullptr; holder = holder->parent) {
    for (const Element* link : holder->shape->links) {
      const Frame frame{holder, link->owner};
      if (link->keyword == Element::Keyword::Binding && leads_to(link->source, holder, place))
        found.push_back({&link->target, frame, true});
      if (leads_to(link->target, holder, place))
        found.push_back({&link->source, frame, link->keyword == Element::Keyword::Binding});
    }
  }
  return found;
}

}  // namespace

bool leads_to(const Path& path, const Instance* holder, Place place) {
  for (std::size_t i = path.segments.size(); i-- > 0;) {
    const auto named = place.owner->shape->by_name.find(path.segments[i]);
    if (named == place.owner->shape->by_name.end() || named->second != place.feature) return false;
    if (i == 0) return place.owner == holder;
    if (!place.owner->feature) return false;
    place = {place.owner->parent, *place.owner->feature};
  }
  return false;
}

bool is_linked(Place place) { return !partners_of(place).empty(); }

std::optional<Datum> Elaborator::bound_value(Place place) {
  const bool has_default = valuation(place).has_value();
  const auto has_nothing_to_give = [&](Place other) {
    return !other.slot().is_given && shape_of(other.declared().elements).with(&Element::value) == nullptr &&
           other.declared().first().direction == Element::Direction::None && !other.owner->is_arbitrary &&
           other.declared().first().keyword <= Element::Keyword::Attribute &&
           partners_of(other).size() == 1 && !chained_value(other) && tied_attributes(other).size() == 1;
  };
  std::vector<Datum> values;
  for (const Partner& partner : partners_of(place)) {
    try {
      if (has_default && partner.is_binding &&
          std::ranges::all_of(places_at(*partner.path, partner.frame), has_nothing_to_give))
        continue;
      values.push_back(follow(*partner.path, partner.frame));
    } catch (const Circular&) {
      continue;  // The other end waits for this one.
    }
  }
  if (values.empty()) return std::nullopt;
  if (values.size() > 1 && std::ranges::none_of(place.declared().elements, &Element::upper))
    throw Gap(place.declared().first().span,
              "a single value that is bound several times has no meaning here");
  return values.size() == 1 ? values[0] : algebra_.sequence(values);
}

std::vector<Place> Elaborator::places_at(const Path& path, const Frame& frame) {
  const Path owner{{path.segments.begin(), path.segments.end() - 1}, path.span};
  const Element* named = owner.segments.empty() ? nullptr : names_.resolve(owner, frame.scope).element;
  if (owner.segments.empty() || (named != nullptr && named->kind != Element::Kind::Usage)) {
    const std::optional<Place> place = locate(path, frame);
    if (!place) throw unresolved(path);
    return {*place};
  }
  std::vector<Place> places;
  for (const Datum& item : Algebra::items_of(follow(owner, frame))) {
    for (const auto& [when, instance] : algebra_.expect(Datum::Kind::Object, item, path.span).options) {
      if (instance->is_text() || !instance->shape->by_name.contains(path.segments.back()))
        throw unresolved(path);
      places.push_back({instance, instance->shape->by_name.at(path.segments.back())});
    }
  }
  return places;
}

Place Elaborator::storage_of(Place place) {
  const Descent descent(depth_, kMostLevels, place.declared().first().span);
  if (const auto named = referent(place)) {
    const std::vector<Place> others = places_at(*named->first, named->second);
    if (others.size() != 1) throw Gap(named->first->span, "this is not one attribute");
    return storage_of(others[0]);
  }
  if (const std::optional<Place> source = tied_source(place)) return storage_of(*source);
  const Element* valued = shape_of(place.declared().elements).with(&Element::value);
  const auto passes_back = [](const Element* at) { return at->direction >= Element::Direction::Out; };
  if (valued != nullptr) {
    const bool is_alias =
        valued->binds == Element::Binds::Always &&
        std::ranges::any_of(place.declared().elements, passes_back) &&
        (valued->value->kind == Expression::Kind::Name || valued->value->kind == Expression::Kind::Member);
    if (is_alias) return storage_of(place_of(*valued->value, {place.owner, valued->owner, place.feature}));
    if (valued->binds != Element::Binds::ByDefault) return place;
  }
  // An end of a binding that has no value of its own is kept at the end that has.
  for (const Partner& partner : partners_of(place)) {
    const std::vector<Place> others = places_at(*partner.path, partner.frame);
    if (others.size() != 1) throw Gap(partner.path->span, "this end of a binding is not one attribute");
    const Place other = others[0];
    const Element* own = shape_of(other.declared().elements).with(&Element::value);
    if (own != nullptr && own->binds != Element::Binds::ByDefault) return other;
  }
  return place;
}

}  // namespace hone::sysml::detail
