#include "hone/formalisms/sysml/catalogue.h"

#include <algorithm>

#include <absl/strings/str_join.h>

#include "hone/formalisms/sysml/content.h"

namespace hone::sysml::detail {
namespace {

using ElementKind = Element::Kind;
using Keyword = Element::Keyword;
using Role = Element::Role;

bool ends_with(const Element* element, std::span<const std::string> segments, bool is_whole) {
  for (std::size_t i = segments.size(); i-- > 0; element = element->owner) {
    if (element->owner == nullptr) return false;
    const bool is_called = name_of(*element).empty()
                               ? segments[i] == "@" + std::to_string(element->span.position().line)
                               : segments[i] == name_of(*element) || segments[i] == element->short_name;
    if (!is_called || segments[i].empty()) return false;
  }
  return !is_whole || element->owner == nullptr;
}

bool states_a_check(const Element& element) {
  return element.role == Role::Assert || element.role == Role::Require || element.role == Role::Satisfy;
}

bool has_check_within(const Element& usage) {
  return std::ranges::any_of(usage.members, [](const Element* member) {
    return member->kind == ElementKind::Usage && (states_a_check(*member) || has_check_within(*member));
  });
}

}  // namespace

Elements nested_in(const Element& element) {
  Elements nested = element.members;
  std::ranges::copy(element.branches, std::back_inserter(nested));
  if (element.effect != nullptr) nested.push_back(element.effect);
  return nested;
}

Catalogue::Catalogue(const Model& model) : names_(ModelAccess::roots(model)) {
  for (const Element* root : ModelAccess::own_roots(model)) gather(*root);
  for (const Element* root : ModelAccess::own_roots(model)) gather_relationships(*root);
  for (const Element* element : all_) {
    if (element->keyword != Keyword::Requirement && element->keyword != Keyword::Constraint) continue;
    // What is said of one individual takes a requirement from nothing else.
    if (element->role == Role::Satisfy && element->owner->is_individual) continue;
    for (const Element* general : names_.heritage(*element).generals) used_.insert(general);
  }
  for (const Element* element : all_) {
    const bool is_loose = element->role == Role::None &&
                          (element->owner == nullptr || element->owner->kind == ElementKind::Package);
    if (element->keyword != Keyword::Requirement || used_.contains(element)) continue;
    if (is_loose || element->role == Role::Satisfy) claims_.push_back(element);
    if (const Element* by = satisfier(*element)) satisfiers_[element] = by;
  }
}

void Catalogue::gather(const Element& element) {
  all_.push_back(&element);
  for (const Element* member : element.members) {
    if (member->kind == ElementKind::Package || member->kind == ElementKind::Definition ||
        member->kind == ElementKind::Usage)
      gather(*member);
  }
}

void Catalogue::gather_relationships(const Element& element) {
  for (const Element* nested : nested_in(element)) {
    const bool stands_alone = nested->kind == ElementKind::Annotation && !nested->source.segments.empty();
    if (stands_alone || (element.kind == ElementKind::Package && is_link(*nested))) loose_.push_back(nested);
    if (!nested->references.empty() &&
        (nested->keyword == Keyword::Action || nested->keyword == Keyword::State)) {
      const Elements& generals = names_.heritage(*nested).generals;
      if (!generals.empty() && generals[0]->kind == ElementKind::Usage) invoked_.insert(generals[0]);
    }
    gather_relationships(*nested);
  }
}

Keyword Catalogue::keyword(const Element& element) {
  const Elements& lineage = names_.lineage(element);
  if (std::ranges::count(lineage, Keyword::Requirement, &Element::keyword) > 0) return Keyword::Requirement;
  const auto worded = std::ranges::find_if(lineage, [](const Element* general) {
    return general->keyword != Keyword::None && general->keyword != Keyword::Occurrence;
  });
  return worded == lineage.end() ? element.keyword : (*worded)->keyword;
}

bool Catalogue::is_looked_into(const Element& member) {
  if (member.kind != ElementKind::Usage || is_self(member)) return false;
  if (states_a_check(member)) return true;
  switch (keyword(member)) {
    case Keyword::Requirement:
      return !used_.contains(&member) || member.owner->keyword == Keyword::Requirement;
    case Keyword::Calc:
    case Keyword::Constraint: return false;
    default:
      return !(member.is_reference || member.is_end) || member.role != Role::None || has_check_within(member);
  }
}

bool Catalogue::is_behaviour(const Element& usage) {
  const Keyword word = keyword(usage);
  return word == Keyword::State ||
         ((word == Keyword::Action || word == Keyword::Case) && contents(usage).assignment);
}

Elements Catalogue::reach(const Element& element) {
  Elements reached{&element};
  absl::flat_hash_set<const Element*> seen{&element};
  const auto visit = [&](const Element* other) {
    if (seen.insert(other).second) reached.push_back(other);
  };
  for (std::size_t done = 0; done < reached.size();) {
    const Element& next = *reached[done++];
    std::ranges::for_each(names_.heritage(next).generals, visit);
    for (const Element* member : nested_in(next)) {
      if (member->kind == ElementKind::Transition || is_looked_into(*member)) visit(member);
    }
  }
  return reached;
}

Catalogue::Contents Catalogue::contents(const Element& element) {
  if (const auto known = contents_.find(&element); known != contents_.end()) return known->second;
  Contents found;
  for (const Element* part : reach(element)) {
    found.checks |= states_a_check(*part);
    found.variation |= part->is_variation;
    found.assignment |= part->keyword == Keyword::Assign;
    found.machine |= part->keyword == Keyword::State || found.assignment;
  }
  return contents_[&element] = found;
}

const Element* Catalogue::subject_of(const Element& requirement) {
  for (const Element* general : names_.lineage(requirement)) {
    const auto subject = std::ranges::find(general->members, Role::Subject, &Element::role);
    if (subject != general->members.end()) return *subject;
  }
  return nullptr;
}

const Element* Catalogue::satisfier(const Element& satisfy) {
  const bool says_by = satisfy.role == Role::Satisfy && !satisfy.operands.empty();
  const Element* subject = says_by ? nullptr : subject_of(satisfy);
  const Expression* by = subject == nullptr ? nullptr : subject->value;
  if (says_by) by = satisfy.operands[0];
  if (by == nullptr || by->kind != Expression::Kind::Name) return nullptr;
  const Element* named = names_.resolve(by->name, says_by ? satisfy.owner : subject->owner->owner).element;
  return named != nullptr && named->owner->kind == ElementKind::Package ? named : nullptr;
}

bool Catalogue::admits(const Element& requirement, const Element& element) {
  const Element* subject = subject_of(requirement);
  if (subject == nullptr) return true;
  return std::ranges::all_of(names_.lineage(*subject), [&](const Element* general) {
    return general->role == Role::Subject ? names_.heritage(*general).unresolved.empty()
                                          : names_.conforms(element, *general);
  });
}

bool Catalogue::has_typed_subject(const Element& requirement) {
  const Element* subject = subject_of(requirement);
  return subject != nullptr && subject->value == nullptr &&
         std::ranges::any_of(names_.lineage(*subject),
                             [](const Element* at) { return at->role != Role::Subject; });
}

Elements Catalogue::requirements_on(const Element& scope) {
  Elements found;
  for (const Element* claim : claims_) {
    const auto by = satisfiers_.find(claim);
    const bool applies = by != satisfiers_.end() ? names_.conforms(scope, *by->second)
                                                 : claim->role == Role::None && has_typed_subject(*claim) &&
                                                       admits(*claim, scope);
    if (applies && contents(*claim).checks && std::ranges::count(reach(scope), claim) == 0)
      found.push_back(claim);
  }
  return found;
}

bool Catalogue::is_about(const Element& requirement, const Element& scope) {
  if (scope.kind == ElementKind::Package || keyword(scope) == Keyword::Requirement) return false;
  return std::ranges::count(reach(scope), &requirement) > 0 ||
         (has_typed_subject(requirement) && admits(requirement, scope));
}

void Catalogue::require_verifiable(const Element& scope) {
  const Keyword word = keyword(scope);
  if (scope.kind == ElementKind::Package
          ? is_scope(scope)
          : word != Keyword::Calc && word != Keyword::Constraint && word != Keyword::Enum)
    return;
  throw InputError("--scope",
                   qualified_name(scope) + " is no part, state machine, requirement or case; see --list");
}

bool Catalogue::is_scope(const Element& element) {
  if (element.kind == ElementKind::Package) {
    return std::ranges::any_of(element.members, [&](const Element* member) {
      return member->role == Role::Assert || (member->role == Role::Satisfy && !satisfiers_.contains(member));
    });
  }
  // A portion of its owner is checked with that.
  const bool stands_alone = element.kind == ElementKind::Definition ||
                            (element.is_portion && !names_.heritage(element).is_portion_of_owner) ||
                            element.owner->kind == ElementKind::Package;
  if (!stands_alone || element.role == Role::Assert || element.role == Role::Satisfy) return false;
  switch (keyword(element)) {
    case Keyword::Calc:
    case Keyword::Constraint:
    case Keyword::Enum: return false;
    case Keyword::State: return true;
    // What a type asserts of its values is checked where an attribute has that type.
    case Keyword::Attribute: return element.kind == ElementKind::Usage && contents(element).checks;
    case Keyword::Requirement: return !used_.contains(&element) && contents(element).checks;
    default: return contents(element).checks || !requirements_on(element).empty();
  }
}

Elements Catalogue::scopes() {
  Elements found;
  std::ranges::copy_if(all_, std::back_inserter(found), [&](const Element* at) { return is_scope(*at); });
  return found;
}

Scope Catalogue::describe(const Element& scope) {
  Scope described{qualified_name(scope), Scope::Kind::Package};
  if (scope.kind == ElementKind::Package) return described;
  described.has_checks = contents(scope).checks || !requirements_on(scope).empty();
  switch (keyword(scope)) {
    case Keyword::State: described.kind = Scope::Kind::StateMachine; break;
    case Keyword::Requirement: described.kind = Scope::Kind::Requirement; break;
    case Keyword::Case: described.kind = Scope::Kind::Case; break;
    default: described.kind = contents(scope).variation ? Scope::Kind::Variation : Scope::Kind::Part;
  }
  return described;
}

const Element& Catalogue::find(const std::string& name, const std::string& option) {
  const std::vector<std::string> segments = segments_of(name);
  Elements found;
  for (const Element* element : all_) {
    if (element->owner == nullptr ? name == qualified_name(*element) : ends_with(element, segments, true))
      return *element;
    if (ends_with(element, segments, false) && declared_name(*element) == name_of(*element))
      found.push_back(element);
  }
  if (const Element* visible = names_.resolve({segments}, nullptr).element) return *visible;
  if (found.size() == 1) return *found[0];
  if (found.empty()) throw InputError(option, "the model has nothing called '" + name + "'; see --list");
  const auto append = [](std::string* out, const Element* one) { out->append(qualified_name(*one)); };
  throw InputError(option, "'" + name + "' could be " + absl::StrJoin(found, " or ", append));
}

}  // namespace hone::sysml::detail
