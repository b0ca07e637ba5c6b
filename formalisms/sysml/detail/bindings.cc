#include <algorithm>

#include "hone/formalisms/sysml/detail/elaborator.h"

namespace hone::sysml::detail {
namespace {

/// Whether `path`, written in `holder`, names the feature.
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

/// The other end of a binding or a flow.
struct Partner {
  const Path* path;
  Frame frame;
};

std::vector<Partner> partners_of(Place place) {
  std::vector<Partner> found;
  for (Instance* holder = place.owner; holder != nullptr; holder = holder->parent) {
    for (const Element* link : holder->shape->links) {
      const Frame frame{holder, link->owner};
      if (link->keyword == Element::Keyword::Binding && leads_to(link->source, holder, place))
        found.push_back({&link->target, frame});
      if (leads_to(link->target, holder, place)) found.push_back({&link->source, frame});
    }
  }
  return found;
}

}  // namespace

/// `:>> engine.mass = 5;` in an instance around the feature. The outermost and most special one wins.
std::optional<Datum> Elaborator::redefined_from_outside(Place place) {
  const Element* winner = nullptr;
  Instance* in = nullptr;
  for (Instance* holder = place.owner->parent; holder != nullptr; holder = holder->parent) {
    for (const Element* deep : holder->shape->deep_values) {
      if (leads_to(deep->redefines[0], holder, place)) std::tie(winner, in) = std::pair(deep, holder);
    }
  }
  return winner == nullptr ? std::nullopt : std::optional(evaluate(*winner->value, {in, winner->owner}));
}

std::optional<Datum> Elaborator::bound_value(Place place) {
  std::vector<Datum> values;
  for (const Partner& partner : partners_of(place)) {
    try {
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

void Elaborator::note_broken_bindings(Place place, const Datum& value) {
  for (const Partner& partner : partners_of(place)) {
    try {
      const Datum other = follow(*partner.path, partner.frame);
      if (other.kind == value.kind && value.kind <= Datum::Kind::Number &&
          algebra_.real(other.term) != algebra_.real(value.term))
        algebra_.note(Gap(partner.path->span, "both ends of this binding have a value of their own"));
    } catch (const Gap&) {
      continue;  // It counts where something reads that end.
    }
  }
}

Place Elaborator::storage_of(Place place) {
  const Descent descent(depth_, kMostLevels, place.declared().first().span);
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
    const std::vector<std::string>& segments = partner.path->segments;
    Path owner{{segments.begin(), segments.end() - 1}, partner.path->span};
    const Datum holder =
        owner.segments.empty() ? Datum::object(*partner.frame.instance) : follow(owner, partner.frame);
    Instance* instance = Algebra::expect(Datum::Kind::Object, holder, owner.span).options[0].instance;
    if (instance->shape == nullptr || !instance->shape->by_name.contains(segments.back()))
      throw unresolved(*partner.path);
    const Place other{instance, instance->shape->by_name.at(segments.back())};
    const Element* own = shape_of(other.declared().elements).with(&Element::value);
    if (own != nullptr && own->binds != Element::Binds::ByDefault) return other;
  }
  return place;
}

}  // namespace hone::sysml::detail
