// Features that do not own their values: references, ends, and what flows in.

#include <algorithm>

#include "hone/formalisms/sysml/detail/elaborator.h"

namespace hone::sysml::detail {
namespace {

using Keyword = Element::Keyword;

/// What is asserted of an individual, or subsetted by its reference, rules some of its values out.
bool is_restricted(Names& names, const Instance* instance) {
  for (; instance != nullptr && instance->is_arbitrary; instance = instance->parent) {
    const Element& usage = *instance->shape->lineage[0];
    const bool is_outermost = instance->parent == nullptr || !instance->parent->is_arbitrary;
    if (instance->shape->feature_with(Element::Role::Assert) ||
        (is_outermost && (!names.heritage(usage).subsetted.empty() || !usage.references.empty())))
      return true;
  }
  return false;
}

}  // namespace

/// Whether the feature, if it is given no value, may stand for any individual of its type.
bool Elaborator::is_reference(Place place) {
  const Feature& feature = place.declared();
  const Shape& shape = shape_of(feature.elements);
  // A subject stands for the thing that is checked, just as its type says.
  if (feature.has_role(Element::Role::Subject) || shape.scalar) return false;
  if (place.owner->shape->lineage[0]->kind == Element::Kind::Package) return false;
  const auto is_directed = [](const Element* at) { return at->direction != Element::Direction::None; };
  const auto has_no_word = [](const Element* at) { return at->keyword == Keyword::None; };
  const bool is_thing = shape.has(Keyword::Part) || shape.has(Keyword::Item);
  return feature.is(&Element::is_reference) || feature.is(&Element::is_end) ||
         feature.has_role(Element::Role::Actor) || std::ranges::any_of(feature.elements, is_directed) ||
         (is_thing && (feature.first().is_abstract || !feature.first().references.empty() ||
                       std::ranges::all_of(feature.elements, has_no_word)));
}

/// What `ref a ::> b` names, or what a connection joins to this end.
std::optional<std::pair<const Path*, Frame>> Elaborator::referent(Place place) {
  const Feature& feature = place.declared();
  const Element& usage = feature.first();
  const Shape& holder = *place.owner->shape;
  const bool is_structural = usage.keyword <= Keyword::Occurrence && usage.role == Element::Role::None;
  if (!is_structural || !usage.members.empty() || usage.value != nullptr || usage.is_portion)
    return std::nullopt;
  const bool is_connection = holder.lineage[0]->keyword == Keyword::Other && place.owner->parent != nullptr;
  if (!usage.references.empty()) {
    // An end often has the name of what it is joined to.
    const bool lies_outside = is_connection && usage.owner->kind == Element::Kind::Usage;
    return std::pair(usage.references.data(), lies_outside ? Frame{place.owner->parent, usage.owner->owner}
                                                           : Frame{place.owner, usage.owner});
  }
  if (!is_connection || !feature.is(&Element::is_end)) return std::nullopt;
  const auto joined =
      std::ranges::find_if(holder.lineage, [](const Element* at) { return !at->target.segments.empty(); });
  if (joined == holder.lineage.end()) return std::nullopt;
  std::vector<const Path*> ends{&(*joined)->source, &(*joined)->target};
  for (const Path& end : (*joined)->further_ends) ends.push_back(&end);
  const auto position = static_cast<std::size_t>(
      std::ranges::count_if(std::span(holder.features).first(place.feature),
                            [](const Feature& at) { return at.is(&Element::is_end); }));
  if (position >= ends.size()) return std::nullopt;
  return std::pair(ends[position], Frame{place.owner->parent, (*joined)->owner});
}

/// Of a feature behind a reference, or one that comes in through a port. Its type gives it the `usual` value,
/// but an individual may have another.
Datum Elaborator::overridable(Place place, const Element& valued, Datum usual) {
  if (valued.binds == Element::Binds::Always && !names_.is_overridden(valued)) return usual;
  const std::string name = path_text(path_of(place));
  const auto is_plain = [](const Datum::Option& option) {
    return option.instance->is_text() || option.instance->identity != nullptr;
  };
  if (is_free(place) && !is_restricted(names_, place.owner) && usual.kind != Datum::Kind::Sequence &&
      std::ranges::all_of(usual.options, is_plain) &&
      std::ranges::none_of(place.declared().elements, &Element::upper)) {
    place.slot().is_pinned = true;
    return make_input(place, {.name = name, .origin = Input::Origin::Overridable}, usual);
  }
  const Gap open(valued.span,
                 "'" + name + "' comes from elsewhere, so it may have another value than this one");
  usual.fault = algebra_.any({usual.fault, algebra_.caveat(open)});
  return usual;
}

}  // namespace hone::sysml::detail
