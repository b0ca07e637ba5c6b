#include "hone/formalisms/sysml/detail/audit.h"

#include <algorithm>

#include "hone/formalisms/sysml/detail/harmless.h"
#include "hone/formalisms/sysml/detail/link_audit.h"

namespace hone::sysml::detail {
namespace {

using Keyword = Element::Keyword;
using Role = Element::Role;

bool is_check(const Element& element) { return element.role >= Role::Assert && element.role <= Role::Verify; }

/// Its value, and so what its type brings, lies elsewhere.
bool is_borrowed(const Element& usage) {
  return usage.is_reference || usage.is_end || usage.role == Role::Subject || usage.role == Role::Actor;
}

/// A clause that the parser takes on any element, but that has no meaning on this one.
std::optional<std::pair<const char*, Span>> stray_clause(const Element& element) {
  const bool is_transition = element.kind == Element::Kind::Transition;
  const bool is_behaviour = element.keyword == Keyword::State || element.keyword == Keyword::Action;
  const bool is_step = element.keyword >= Keyword::Assign && element.keyword <= Keyword::Control;
  const bool is_effect = element.owner != nullptr && element.owner->effect == &element;
  if (is_behaviour && element.value != nullptr)
    return std::pair("the value of this behaviour", element.value->span);
  if ((is_transition || is_step || is_effect) && element.upper != nullptr && element.upper->text != "1")
    return std::pair("the multiplicity of this step", element.upper->span);
  if ((is_transition || is_step) &&
      !(element.types.empty() && element.specialises.empty() && element.redefines.empty()))
    return std::pair("what this step specialises", element.span);
  if (is_transition && element.trigger && element.trigger->kind == Trigger::Kind::Signal &&
      element.trigger->value != nullptr)
    return std::pair("the value of this payload", element.trigger->value->span);
  return std::nullopt;
}

class Audit {
 public:
  Audit(Elaborator& elaborator, Catalogue& catalogue, Exemptions exemptions)
      : elaborator_(elaborator), catalogue_(catalogue), names_(catalogue.names()), exemptions_(exemptions) {}

  Unknowns run(const Element& scope) {
    scope_ = &scope;
    Elements instantiated = take_stock();
    explore({&scope}, true);
    // What lies outside the scope has checks of its own, but it may change the values that are read from it.
    explore(std::move(instantiated), false);
    for (const Element* loose : catalogue_.loose_relationships()) list_loose(*loose);
    Unknowns unknowns = audit_links(elaborator_, links_);
    distrust_distant_subsets(unknowns);
    list_assignments();
    for (const hone::detail::UnreadParts::Part& part : elaborator_.parts().left()) {
      const Gap gap({part.source, part.offset, part.offset}, part.name);
      may_change_values_.contains(part.key) ? elaborator_.algebra().doubt(gap)
                                            : elaborator_.algebra().note(gap);
    }
    return unknowns;
  }

 private:
  enum class Risk : std::uint8_t { HidesChecks, ChangesValues };
  struct Subsetting {
    const Element* subset;
    const Element* superset;
  };

  void list(const void* key, const Span& at, std::string what, Risk risk, bool is_harmless = false) {
    if (risk == Risk::ChangesValues) may_change_values_.insert(key);
    if (is_harmless) elaborator_.parts().mark_read(key);
    elaborator_.parts().list({key, std::move(what), at.source, at.begin});
  }

  /// The elements that have instances, or are features whose values have been read.
  Elements take_stock() {
    Elements found;
    absl::flat_hash_set<const Shape*> shapes;
    const auto add = [&](const Shape& shape) {
      if (!shapes.insert(&shape).second) return;
      for (const Element* element : shape.lineage) {
        if (element->kind != Element::Kind::Package && in_use_.insert(element).second)
          found.push_back(element);
      }
    };
    for (const Instance& instance : elaborator_.instances()) {
      if (instance.is_text()) continue;
      add(*instance.shape);
      for (const auto& [feature, slot] : instance.slots) {
        if (!slot.value) continue;
        add(elaborator_.shape_of(instance.shape->features[feature].elements));
        read_features_.insert(&instance.shape->features[feature]);
      }
    }
    return found;
  }

  bool bears_on_its_owner(const Element& member) {
    if (member.kind == Element::Kind::Transition) return true;
    if (member.kind != Element::Kind::Usage) return false;
    if (member.owner->kind == Element::Kind::Package)
      return member.role == Role::Assert || member.role == Role::Satisfy;
    if (member.is_portion && names_.heritage(*scope_).is_portion_of_owner &&
        names_.conforms(*scope_->owner, *member.owner))
      return false;
    if (is_variant(member)) return in_use_.contains(&member);
    return is_check(member) || is_borrowed(member) || catalogue_.is_looked_into(member);
  }

  bool is_exempt(const Element& element, bool has_own_checks) {
    if (element.kind == Element::Kind::Package) return false;
    if (exemptions_.behaviour && catalogue_.is_behaviour(element)) return true;
    return has_own_checks && exemptions_.requirements && catalogue_.keyword(element) == Keyword::Requirement;
  }

  void explore(Elements open, bool has_own_checks) {
    for (std::size_t done = 0; done < open.size(); ++done) {
      const Element& element = *open[done];
      if (is_exempt(element, has_own_checks) || !explored_.insert(&element).second) continue;
      list_clauses(element);
      if (has_own_checks) list_checks(element);
      if (is_link(element)) links_.push_back(&element);
      if (element.keyword == Keyword::Assign) assignments_.push_back(&element);
      add_distant_subsets(element);
      if (!is_borrowed(element))
        std::ranges::copy(names_.heritage(element).generals, std::back_inserter(open));
      std::ranges::copy_if(nested_in(element), std::back_inserter(open),
                           [&](const Element* member) { return bears_on_its_owner(*member); });
    }
  }

  /// The elaborator relates a subset to its superset only if one instance has both.
  void add_distant_subsets(const Element& subset) {
    if (subset.kind != Element::Kind::Usage || subset.is_portion || catalogue_.is_behaviour(subset) ||
        elaborator_.shape_of({&subset}).is_evaluated_in_place())
      return;
    for (const Path& path : subset.specialises) {
      const Element* superset = names_.resolve(path, subset.owner).element;
      if (superset == nullptr || superset->kind != Element::Kind::Usage || superset == &subset) continue;
      // Without a multiplicity, a usage in a package has any number of values.
      if (superset->owner->kind == Element::Kind::Package && superset->upper == nullptr) continue;
      const bool is_chain = path.segments.size() > 1 && path.span.text().find('.') != std::string_view::npos;
      if (is_chain || !names_.conforms(*subset.owner, *superset->owner))
        distant_subsets_.push_back({&subset, superset});
    }
  }

  /// The superset lacks the subset's members, and a subset of a single value is not tied to that value.
  bool is_affected(const Feature& feature, const Subsetting& pair) const {
    const Element& superset = *pair.superset;
    const bool is_single = superset.upper == nullptr || superset.upper->text == "1";
    return std::ranges::count(feature.elements, &superset) > 0 ||
           (is_single && in_use_.contains(superset.owner) &&
            std::ranges::count(feature.elements, pair.subset) > 0);
  }

  void distrust_distant_subsets(Unknowns& unknowns) {
    for (const Subsetting& pair : distant_subsets_) {
      const Gap gap(pair.subset->span, "this subsets '" + std::string(name_of(*pair.superset)) +
                                           "' of another owner, which is not modelled");
      for (const Feature* feature : read_features_) {
        if (is_affected(*feature, pair)) unknowns.emplace(&feature->first(), gap);
      }
    }
  }

  void list_checks(const Element& element) {
    if (is_check(element)) list(&element, element.span, "this check is never evaluated", Risk::HidesChecks);
    if (element.result != nullptr && catalogue_.keyword(element) == Keyword::Requirement &&
        element.role != Role::None)
      list(element.result, element.result->span, "the expression in this requirement is never evaluated",
           Risk::HidesChecks);
    if (is_borrowed(element) || is_link(element)) return;
    // An unresolved check or requirement has been reported as that, and affects no other.
    const bool has_values = in_use_.contains(&element) && !is_check(element) &&
                            catalogue_.keyword(element) != Keyword::Requirement;
    for (const Path* path : names_.heritage(element).unresolved) {
      list(path, path->span, "'" + text_of(path->span) + "' is unresolved",
           has_values ? Risk::ChangesValues : Risk::HidesChecks,
           is_harmless_to_lack(element, *path) || is_check(element));
    }
  }

  void list_clauses(const Element& element) {
    if (element.kind == Element::Kind::Package) return;
    for (const Span& word : element.words)
      list(&word, word, "'" + std::string(word.text()) + "' has no meaning here", Risk::ChangesValues,
           is_accounted_for(element, word.text()));
    if (const auto clause = stray_clause(element))
      list(&element.span, clause->second, std::string(clause->first) + " has no meaning here",
           Risk::ChangesValues);
    for (const Element* member : element.members) {
      if (member->kind != Element::Kind::Annotation) continue;
      const std::string what = member->types.empty()
                                   ? "a body in another language"
                                   : "the metadata '" + text_of(member->types[0].span) + "'";
      list(member, member->span, what + " may add values or checks, and is not modelled", Risk::ChangesValues,
           is_harmless_annotation(names_, *member));
    }
  }

  void list_loose(const Element& relationship) {
    if (is_link(relationship)) {
      links_.push_back(&relationship);
      return;
    }
    const Element* subject = names_.resolve(relationship.source, relationship.owner).element;
    list(&relationship.source, relationship.span, "a relationship that stands alone has no meaning here",
         Risk::ChangesValues, !explored_.contains(subject));
  }

  /// One that is never run is harmless if nothing reads what it assigns, by that name or through a parameter.
  void list_assignments() {
    const Evaluated evaluated = assignments_.empty() ? Evaluated() : evaluated_features(elaborator_);
    for (const Element* assignment : assignments_) {
      const Expression& target = *assignment->operands[0];
      const Element* named = target.kind == Expression::Kind::Name
                                 ? names_.resolve(target.name, assignment->owner).element
                                 : nullptr;
      const auto passes_on = [](const Element* at) {
        return at->direction != Element::Direction::None || !at->references.empty();
      };
      const bool is_unread = named != nullptr && !evaluated.contains(name_of(*named)) &&
                             std::ranges::none_of(names_.lineage(*named), passes_on);
      list(assignment, assignment->span, "this assignment is never run here", Risk::ChangesValues, is_unread);
    }
  }

  Elaborator& elaborator_;
  Catalogue& catalogue_;
  Names& names_;
  Exemptions exemptions_;
  const Element* scope_ = nullptr;
  absl::flat_hash_set<const Element*> in_use_;
  absl::flat_hash_set<const Element*> explored_;
  absl::flat_hash_set<const void*> may_change_values_;
  absl::flat_hash_set<const Feature*> read_features_;
  std::vector<Subsetting> distant_subsets_;
  Elements links_;
  Elements assignments_;
};

}  // namespace

Unknowns audit(Elaborator& elaborator, Catalogue& catalogue, const Element& scope, Exemptions exemptions) {
  return Audit(elaborator, catalogue, exemptions).run(scope);
}

}  // namespace hone::sysml::detail
