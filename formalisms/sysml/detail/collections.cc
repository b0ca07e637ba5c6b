// How many members a feature has, and which of them its subsets give it.

#include <algorithm>

#include "hone/formalisms/sysml/detail/elaborator.h"

namespace hone::sysml::detail {
namespace {

/// Drops the individuals that have come before.
void drop_repeats(std::vector<Datum>& items) {
  absl::flat_hash_set<const Instance*> seen;
  std::erase_if(items, [&](const Datum& item) {
    if (item.options.size() != 1) return false;
    const Instance& one = *item.options[0].instance;
    return !one.is_text() && one.identity == nullptr && !seen.insert(&one).second;
  });
}

bool is_subset(Names& names, Place subset, Place superset) {
  return subset != superset && std::ranges::any_of(superset.declared().elements, [&](const Element* element) {
           return names.conforms(subset.declared().first(), *element);
         });
}

/// Whether the subset says no more of its members than the superset does.
bool adds_nothing(const Shape& subset, const Shape& superset) {
  return std::ranges::all_of(subset.lineage, [&](const Element* at) {
    return superset.has(at) ||
           (at->kind == Element::Kind::Usage && at->members.empty() && at->value == nullptr);
  });
}

Gap unknown_sharing(Place superset, const Span& at) {
  return {at, "the subsets of '" + std::string(superset.declared().name) +
                  "' must share members, and nothing says which"};
}

bool has_fixed_length(const Datum& sequence) {
  return std::ranges::all_of(sequence.items, &Term::is_true, &Datum::present);
}

}  // namespace

std::vector<Place> Elaborator::subsets_of(Place place) {
  std::vector<Place> found;
  for (std::size_t i = 0; i < place.owner->shape->features.size(); ++i) {
    if (is_subset(names_, {place.owner, i}, place)) found.push_back({place.owner, i});
  }
  return found;
}

std::vector<Place> Elaborator::supersets_of(Place place) {
  const Shape& holder = *place.owner->shape;
  std::vector<Place> found;
  if (holder.lineage[0]->kind == Element::Kind::Package || place.declared().is(&Element::is_portion))
    return found;
  for (const Element* general : shape_of(place.declared().elements).lineage) {
    const auto feature = holder.by_element.find(general);
    if (feature == holder.by_element.end() || feature->second == place.feature) continue;
    const Place other{place.owner, feature->second};
    if (other.declared().is_subsetted && std::ranges::count(found, other) == 0) found.push_back(other);
  }
  return found;
}

/// Whether several subsets together have more members than its written upper bound allows.
bool Elaborator::is_overfilled(Place place) {
  const std::optional<Multiplicity> allowed = declared_multiplicity(place);
  if (!allowed || !allowed->most) return false;
  const std::vector<Place> subsets = subsets_of(place);
  Number needed = 0;
  for (const Place subset : subsets) {
    const auto includes_it = [&](Place other) { return is_subset(names_, subset, other); };
    if (subset.declared().is(&Element::is_portion) || std::ranges::any_of(subsets, includes_it) ||
        shape_of(subset.declared().elements).with(&Element::value) != nullptr)
      continue;
    const std::optional<Multiplicity> own = declared_multiplicity(subset);
    needed += own ? own->least : Number(1);
  }
  return subsets.size() > 1 && needed > *allowed->most;
}

/// The part that this one must be, since it subsets that part, which has one value.
std::optional<Place> Elaborator::sole_superset(Place place) {
  using enum Element::Keyword;
  const Shape& shape = shape_of(place.declared().elements);
  if (!shape.has(Part) && !shape.has(Item)) return std::nullopt;
  for (const Place other : supersets_of(place)) {
    if (is_overfilled(other)) throw unknown_sharing(other, other.declared().first().span);
    if (std::ranges::any_of(other.declared().elements, &Element::upper) || has_open_count(other) ||
        !adds_nothing(shape, shape_of(other.declared().elements)))
      continue;
    const std::optional<Multiplicity> allowed = declared_multiplicity(place);
    if (!allowed || allowed->least == 1) return other;
  }
  return std::nullopt;
}

/// The subset that says more of this part's one value.
std::optional<Place> Elaborator::sole_subset(Place place) {
  using enum Element::Keyword;
  const Feature& feature = place.declared();
  const Shape& shape = shape_of(feature.elements);
  if (!feature.is_subsetted || (!shape.has(Part) && !shape.has(Item)) || !shape.variants.empty() ||
      std::ranges::any_of(feature.elements, &Element::upper) || has_open_count(place))
    return std::nullopt;
  for (const Place subset : subsets_of(place)) {
    if (subset.declared().is(&Element::is_portion) || sole_superset(subset)) continue;
    const std::optional<Multiplicity> allowed = declared_multiplicity(subset);
    if (!allowed || allowed->least == 1) return subset;
  }
  return std::nullopt;
}

/// Whether it has no multiplicity, and is none of the usages that then have exactly one value.
bool Elaborator::has_open_count(Place place) {
  using enum Element::Keyword;
  const Feature& feature = place.declared();
  if (std::ranges::any_of(feature.elements, &Element::upper) || feature.is(&Element::is_end)) return false;
  const auto is_bare = [](const Element* at) { return at->keyword == None; };
  const auto is_counted = [](Place other) {
    const auto counted = std::ranges::find_if(other.declared().elements, &Element::upper);
    return counted != other.declared().elements.end() && (*counted)->upper->text != "1";
  };
  return place.owner->shape->lineage[0]->kind == Element::Kind::Package || feature.first().keyword == Other ||
         (feature.is(&Element::is_reference) && std::ranges::all_of(feature.elements, is_bare)) ||
         std::ranges::any_of(supersets_of(place), is_counted);
}

/// The values of the features beside it that specialise it.
Datum Elaborator::subsetting(Place place) {
  std::vector<Datum> members;
  for (const Place subset : subsets_of(place)) members.push_back(value(subset));
  Datum all = algebra_.sequence(members);
  drop_repeats(all.items);
  all.uncounted = nullptr;  // Its own multiplicity counts them.
  return all;
}

/// Whether the two fix one attribute of their members at different values.
bool Elaborator::are_disjoint(Place a, Place b) {
  const auto fixed = [&](const Feature& feature) -> std::optional<Number> {
    const Element* valued = shape_of(feature.elements).with(&Element::value);
    if (valued == nullptr || valued->binds != Element::Binds::Always || !is_literal(*valued->value))
      return std::nullopt;
    try {
      const Datum given = evaluate(*valued->value, {a.owner, valued->owner});
      const bool is_text = given.options.size() == 1 && given.options[0].instance->is_text();
      return algebra_.known(is_text ? Datum::number(given.options[0].instance->text_index) : given);
    } catch (const Gap&) {
      return std::nullopt;
    }
  };
  const Shape& other = shape_of(b.declared().elements);
  return std::ranges::any_of(shape_of(a.declared().elements).features, [&](const Feature& feature) {
    const auto same = other.by_element.find(feature.elements.back());
    if (same == other.by_element.end()) return false;
    const std::optional<Number> ours = fixed(feature);
    const std::optional<Number> theirs = fixed(other.features[same->second]);
    return ours && theirs && *ours != *theirs;
  });
}

/// The members that are `known` from subsets are taken to be distinct, which they need not be.
Term Elaborator::overlap_fault(Place place, const Multiplicity& allowed, const Datum& known) {
  const std::string name = "'" + std::string(place.declared().name) + "'";
  const Span& at = allowed.element->span;
  const Number count = std::ssize(known.items);
  if (allowed.most && count > *allowed.most) {
    const Term overflows =
        algebra_.make(Op::Lt, {algebra_.constant(*allowed.most), algebra_.size(known).term});
    return algebra_.all({overflows, algebra_.fault_of(unknown_sharing(place, at))});
  }
  if (!allowed.most) return kFalse;  // It is a gap already.
  const Shape& shape = shape_of(place.declared().elements);
  const std::vector<Place> subsets = subsets_of(place);
  const auto is_plain = [&](Place subset) {
    return adds_nothing(shape_of(subset.declared().elements), shape);
  };
  // A member that two of them share is then made up for by one just like it.
  if (count <= allowed.least && std::ranges::all_of(subsets, is_plain)) return kFalse;
  for (std::size_t i = 0; i < subsets.size(); ++i) {
    for (const Place other : std::span(subsets).first(i)) {
      if (!is_subset(names_, other, subsets[i]) && !is_subset(names_, subsets[i], other) &&
          !are_disjoint(other, subsets[i]))
        return algebra_.caveat(
            Gap(at, "the subsets of " + name + " may share members, which is not checked"));
    }
  }
  return kFalse;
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
  all.uncounted = nullptr;  // What such a part subsets is among them, and counts it.
  if (owner.is_arbitrary || !owner.shape->unresolved.empty() || may_have_more_parts(owner)) {
    const Gap more(at, "'" + text_of(at) + "' may have more members than its type declares");
    all.fault = algebra_.any({all.fault, algebra_.caveat(more)});
  }
  return all;
}

/// What the feature and all that it redefines allow together.
std::optional<Elaborator::Multiplicity> Elaborator::declared_multiplicity(Place place) {
  std::optional<Multiplicity> allowed;
  for (const Element* counted : place.declared().elements) {
    if (counted->upper == nullptr) continue;
    const auto bound = [&](const Expression* given) -> std::optional<Number> {
      if (given->kind == Expression::Kind::Infinity) return std::nullopt;
      const auto count = algebra_.known(evaluate(Datum::Kind::Number, *given, {place.owner, counted->owner}));
      if (!count || !count->is_integer())
        throw Gap(given->span, "this multiplicity is not a fixed whole number");
      return count;
    };
    const std::optional<Number> most = bound(counted->upper);
    const Number least = counted->lower != nullptr ? bound(counted->lower).value_or(0) : most.value_or(0);
    if (!allowed) allowed = Multiplicity{counted, least, most};
    if (least > allowed->most.value_or(least) || allowed->least > most.value_or(allowed->least)) {
      algebra_.doubt(Gap(allowed->element->span, "this multiplicity contradicts one that it inherits"));
      continue;
    }
    allowed->least = std::max(allowed->least, least);
    if (most) allowed->most = std::min(allowed->most.value_or(*most), *most);
  }
  return allowed;
}

/// A subset has no more members than what it subsets.
std::optional<Elaborator::Multiplicity> Elaborator::multiplicity(Place place) {
  std::optional<Multiplicity> allowed = declared_multiplicity(place);
  if (!allowed) return allowed;
  for (const Place superset : supersets_of(place)) {
    const std::optional<Multiplicity> outer = declared_multiplicity(superset);
    if (outer && outer->most && *outer->most >= allowed->least)
      allowed->most = std::min(allowed->most.value_or(*outer->most), *outer->most);
  }
  return allowed;
}

/// Whether every number of members that is allowed can be checked, with the number as an input.
bool Elaborator::has_free_count(Place place, const Multiplicity& allowed, const Datum& known) {
  constexpr int most_optional = 8;
  const Shape& shape = shape_of(place.declared().elements);
  const Number least = std::max(allowed.least, Number(std::ssize(known.items)));
  if (!is_free(place) || !allowed.most || *allowed.most <= least || *allowed.most - least > most_optional)
    return false;
  if (!shape.variants.empty() || shape.is_evaluated_in_place() || shape.has(Element::Keyword::State) ||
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

/// Up to the lower bound, whichever of the optional members of its subsets are there.
void Elaborator::add_required_members(Place place, const Number& least, bool is_counted,
                                      const std::optional<Datum>& chosen, Datum& all) {
  const Term known = algebra_.size(all).term;
  const Number certain = std::ranges::count_if(all.items, &Term::is_true, &Datum::present);
  const bool is_fixed = has_fixed_length(all);
  for (Number added = 0; certain + added < least; added += 1) {
    const auto index = least == 1 && !is_counted ? std::nullopt : std::optional(all.items.size());
    Datum member = chosen ? *chosen : Datum::object(child(place, nullptr, index));
    if (!is_fixed) member.present = algebra_.make(Op::Lt, {known, algebra_.constant(least - added)});
    if (!chosen) {
      Instance& made = *member.options[0].instance;
      made.active = algebra_.all({made.active, member.present});
    }
    all.items.push_back(std::move(member));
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
  all.fault = algebra_.any({all.fault, overlap_fault(place, *allowed, all)});
  std::vector<Datum>& members = all.items;
  const bool has_fixed_subsets = has_fixed_length(all);
  const bool is_counted = has_fixed_subsets && has_free_count(place, *allowed, all);
  const std::optional<Datum> chosen = varies ? std::optional(variation(place)) : std::nullopt;
  if (chosen && members.empty() && least == 0) members.push_back(*chosen);
  add_required_members(place, least, is_counted, chosen, all);
  if (is_counted) add_optional_members(place, most.value_or(0), members);
  const std::string name = "'" + std::string(feature.name) + "'";
  if (!most || Number(std::ssize(members)) < *most || (!has_fixed_subsets && least != *most)) {
    const Gap more(counted->span, name + " may have more members than the " + std::to_string(members.size()) +
                                      " that are checked");
    all.fault = algebra_.any({all.fault, algebra_.caveat(more)});
  }
  if (varies && least == 0)
    all.fault =
        algebra_.any({all.fault, algebra_.caveat(Gap(counted->span, name + " may have no variant at all"))});
  return most == 1 && members.size() == 1 && has_fixed_length(all) ? algebra_.single(all, counted->span)
                                                                   : all;
}

}  // namespace hone::sysml::detail
