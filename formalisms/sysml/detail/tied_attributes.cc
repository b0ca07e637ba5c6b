// An attribute that subsets another, where each has one value, has the same value as that one.

#include <algorithm>

#include "hone/formalisms/sysml/detail/elaborator.h"

namespace hone::sysml::detail {
namespace {

/// How firmly a feature has its value.
enum class Firmness : std::uint8_t { None, Default, Linked, Stated, Given };

struct Tied {
  Place place;
  Firmness firmness = Firmness::None;
  std::string_view text = {};         ///< Of its own value.
  const Instance* read_in = nullptr;  ///< Where the names in that text are read, if it has any.
};

Tied tied_by_its_value(Place place, const std::optional<Valuation>& given, std::span<const Place> group) {
  Tied tied{place};
  // A value that it only has from what it subsets is not its own.
  const bool is_own = given && (given->frame.instance != place.owner ||
                                std::ranges::count(place.declared().elements, given->valued) > 0);
  const auto is_named = [&](Place other) {
    return other.declared().name == given->valued->value->span.text();
  };
  if (is_own && std::ranges::none_of(group, is_named)) {
    tied.text = given->valued->value->span.text();
    if (!is_literal(*given->valued->value)) tied.read_in = given->frame.instance;
    tied.firmness = given->valued->binds == Element::Binds::ByDefault ? Firmness::Default : Firmness::Stated;
  }
  if (tied.firmness < Firmness::Linked && is_linked(place)) tied = {place, Firmness::Linked};
  if (place.slot().is_given) tied.firmness = Firmness::Given;
  return tied;
}

}  // namespace

bool Elaborator::is_one_plain_value(Place place) {
  const Feature& feature = place.declared();
  const Shape& shape = shape_of(feature.elements);
  const bool is_plain = shape.variants.empty() ? shape.scalar || (shape.has(Element::Keyword::Attribute) &&
                                                                  shape.features.empty())
                                               : !shape.variants[0]->is_variant;
  const auto is_one = [](const Expression* bound) { return bound == nullptr || bound->text == "1"; };
  const auto has_one = [&](const Element* at) { return is_one(at->lower) && is_one(at->upper); };
  return is_plain && std::ranges::all_of(feature.elements, has_one) && !has_open_count(place) &&
         !feature.has_role(Element::Role::Return);
}

/// The feature and all that subsetting makes equal to it, the inherited ones first.
std::vector<Place> Elaborator::tied_attributes(Place place) {
  std::vector<Place> group{place};
  for (std::size_t i = 0; i < group.size(); ++i) {
    std::vector<Place> related = supersets_of(group[i]);
    if (group[i].declared().is_subsetted)
      std::ranges::copy(subsets_of(group[i]), std::back_inserter(related));
    if (related.empty() || !is_one_plain_value(group[i])) continue;
    for (const Place other : related) {
      if (std::ranges::count(group, other) == 0 && is_one_plain_value(other)) group.push_back(other);
    }
  }
  std::ranges::sort(group, {}, &Place::feature);
  return group;
}

/// The one among those that has its value most firmly, unless that is the feature itself.
std::optional<Place> Elaborator::tied_source(Place place) {
  const std::vector<Place> group = tied_attributes(place);
  if (group.size() == 1) return std::nullopt;
  std::vector<Tied> all;
  all.reserve(group.size());
  for (const Place other : group) all.push_back(tied_by_its_value(other, valuation(other), group));
  const Tied& source = *std::ranges::max_element(all, {}, &Tied::firmness);
  if (source.place == place) return std::nullopt;
  const Tied& own = *std::ranges::find(all, place, &Tied::place);
  const bool is_alike = own.text == source.text && own.read_in == source.read_in;
  if (!is_alike && (own.firmness == Firmness::Stated || own.firmness == source.firmness))
    throw Gap(place.declared().first().span, "subsetting makes '" + std::string(place.declared().name) +
                                                 "' and '" + std::string(source.place.declared().name) +
                                                 "' equal, but each has a value of its own");
  return source.place;
}

}  // namespace hone::sysml::detail
