#include "hone/formalisms/sysml/detail/link_audit.h"

#include <algorithm>

namespace hone::sysml::detail {
namespace {

bool is_evaluated(Place place) {
  const auto slot = place.owner->slots.find(place.feature);
  return slot != place.owner->slots.end() && (slot->second.value || slot->second.structure);
}

class LinkAudit {
 public:
  explicit LinkAudit(Elaborator& elaborator) : elaborator_(elaborator), algebra_(elaborator.algebra()) {}

  Unknowns run(const Elements& links) {
    // To examine a link is to evaluate its other end, which may bring further links in.
    for (std::size_t before = 1; before != examined_.size();) {
      before = examined_.size();
      evaluated_ = evaluated_features(elaborator_);
      for (const Element* link : links) {
        if (link->owner->kind == Element::Kind::Package && concerns(*link))
          elaborator_.static_instance(*link->owner);
      }
      examine_instances();
    }
    for (const Element* link : links) {
      if (instantiated_.contains(link) || !concerns(*link) ||
          (stays_within(*link, link->source) && stays_within(*link, link->target)))
        continue;
      for (const Path* end : {&link->source, &link->target}) distrust_namesakes(*link, *end);
    }
    return std::move(unknowns_);
  }

 private:
  bool concerns(const Path& end) const { return evaluated_.contains(end.segments.back()); }
  static bool is_binding(const Element& link) { return link.keyword == Element::Keyword::Binding; }
  bool concerns(const Element& link) const {
    return concerns(link.target) || (is_binding(link) && concerns(link.source));
  }

  void examine_instances() {
    const std::size_t known = elaborator_.instances().size();
    for (std::size_t i = 0; i < known; ++i) {
      Instance& holder = elaborator_.instances()[i];
      if (holder.is_text()) continue;
      for (const Element* link : holder.shape->links) {
        instantiated_.insert(link);
        if (concerns(*link) && !examined_.contains({link, &holder}) && examine_link(*link, holder))
          examined_.insert({link, &holder});
      }
      for (const Element* deep : holder.shape->deep_values) {
        if (concerns(deep->redefines[0]) && examined_.insert({deep, &holder}).second)
          examine_chain(*deep, holder);
      }
    }
  }

  /// Whether the end lies in what the owner of the link owns, so that it is not evaluated without the owner.
  bool stays_within(const Element& link, const Path& end) {
    Names& names = elaborator_.names();
    const Element* first = names.resolve({{end.segments[0]}, end.span}, link.owner).element;
    if (first == nullptr || !names.conforms(*link.owner, *first->owner)) return false;
    return std::ranges::none_of(names.lineage(*first), [&](const Element* at) {
      return at->is_end ||
             (at->kind == Element::Kind::Usage && at->value != nullptr && end.segments.size() > 1) ||
             (!at->references.empty() && at->role == Element::Role::None);
    });
  }

  void distrust(Place place, const Element& link, const std::string& why) {
    unknowns_.try_emplace(&place.declared().first(), link.span, why);
  }

  void distrust_namesakes(const Element& link, const Path& end) {
    if (!concerns(end)) return;
    for (const Place place : evaluated_.at(end.segments.back()))
      distrust(place, link,
               "this may give '" + end.segments.back() + "' a value, in a way that is not modelled");
  }

  void examine_chain(const Element& deep, Instance& holder) {
    const Path& path = deep.redefines[0];
    try {
      for (const Place place : elaborator_.places_at(path, {&holder, deep.owner})) {
        if (!leads_to(path, &holder, place))
          distrust(place, deep, "this redefines a feature of what its owner does not own");
      }
    } catch (const Gap&) {
      distrust_namesakes(deep, path);
    }
  }

  bool is_same(const Datum& a, const Datum& b) {
    if (a.kind != b.kind || a.options != b.options || a.items.size() != b.items.size() ||
        a.present != b.present)
      return false;
    if (a.kind <= Datum::Kind::Number) return algebra_.real(a.term) == algebra_.real(b.term);
    return std::ranges::equal(a.items, b.items,
                              [&](const Datum& one, const Datum& other) { return is_same(one, other); });
  }

  /// An end that gives way to the other loses the values and the checks that its own declaration brings.
  bool keeps_its_own(Place place, const Datum& value) {
    const Shape& own = elaborator_.shape_of(place.declared().elements);
    return std::ranges::all_of(value.options, [&](const Datum::Option& option) {
      const Instance& other = *option.instance;
      if (other.is_text() || other.identity != nullptr ||
          (other.parent == place.owner && other.feature == place.feature))
        return true;
      return std::ranges::all_of(own.features, [&](const Feature& feature) {
        const Element& usage = feature.first();
        const bool is_bare =
            usage.value == nullptr && usage.role == Element::Role::None && usage.members.empty();
        return usage.role != Element::Role::Assert && (is_bare || other.shape->by_element.contains(&usage));
      });
    });
  }

  bool all_have(const std::vector<Place>& places, const Datum& given) {
    return std::ranges::all_of(places, [&](Place place) {
      const Datum value = elaborator_.value(place);
      const auto is_given = [&](const Datum& item) { return is_same(item, given); };
      // Several links to a feature with a multiplicity each give it one value.
      return is_given(value) || std::ranges::any_of(value.items, is_given);
    });
  }

  /// False if neither end has been evaluated so far.
  bool examine_link(const Element& link, Instance& holder) {
    const Frame frame{&holder, link.owner};
    std::vector<Place> targets;
    std::vector<Place> sources;
    try {
      targets = elaborator_.places_at(link.target, frame);
      if (!is_binding(link) && std::ranges::none_of(targets, is_evaluated)) return false;
      sources = elaborator_.places_at(link.source, frame);
    } catch (const Gap&) {
      distrust_namesakes(link, link.target);
      if (is_binding(link)) distrust_namesakes(link, link.source);
      return true;
    }
    if (std::ranges::none_of(targets, is_evaluated) && std::ranges::none_of(sources, is_evaluated))
      return false;
    std::string why = "both ends of this binding have a value of their own";
    try {
      const Datum source = elaborator_.follow(link.source, frame);
      const Datum target = elaborator_.follow(link.target, frame);
      const auto keeps = [&](Place place) { return keeps_its_own(place, elaborator_.value(place)); };
      const bool agree = is_same(source, target) || all_have(targets, source) ||
                         (is_binding(link) && all_have(sources, target));
      if (agree && std::ranges::all_of(targets, keeps) &&
          (!is_binding(link) || std::ranges::all_of(sources, keeps)))
        return true;
    } catch (const Gap& gap) {
      why = std::string("an end of this binding has no meaning here (") + gap.what() + ")";
    }
    for (const Place place : targets) distrust(place, link, why);
    for (const Place place : is_binding(link) ? sources : std::vector<Place>()) distrust(place, link, why);
    return true;
  }

  Elaborator& elaborator_;
  Algebra& algebra_;
  Evaluated evaluated_;
  std::set<std::pair<const Element*, const Instance*>> examined_;
  absl::flat_hash_set<const Element*> instantiated_;
  Unknowns unknowns_;
};

}  // namespace

Evaluated evaluated_features(Elaborator& elaborator) {
  Evaluated found;
  for (Instance& instance : elaborator.instances()) {
    for (const auto& [feature, slot] : instance.slots) {
      if (!slot.value && !slot.structure) continue;
      std::set<std::string_view> names;
      for (const Element* element : instance.shape->features[feature].elements)
        names.insert({name_of(*element), element->short_name});
      for (const std::string_view name : names) {
        if (!name.empty()) found[name].push_back({&instance, feature});
      }
    }
  }
  return found;
}

Unknowns audit_links(Elaborator& elaborator, const Elements& links) {
  return LinkAudit(elaborator).run(links);
}

}  // namespace hone::sysml::detail
