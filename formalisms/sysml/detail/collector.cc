#include "hone/formalisms/sysml/detail/collector.h"

#include <algorithm>
#include <set>

namespace hone::sysml::detail {
namespace {

using Keyword = Element::Keyword;
using Role = Element::Role;

bool repeats_an_ancestor(const Instance& instance) {
  for (const Instance* above = instance.parent; above != nullptr; above = above->parent) {
    if (above->shape == instance.shape) return true;
  }
  return false;
}

}  // namespace

std::vector<Instance*> Collector::parts_of(Place place) {
  const Element& usage = place.declared().first();
  const Shape& shape = elaborator_.shape_of(place.declared().elements);
  const bool is_attribute = shape.scalar || shape.has(Keyword::Attribute);
  // What the type of a number or a literal asserts is about `self`, whatever gives that its value.
  const bool is_plain = shape.scalar || (is_attribute && !shape.variants.empty());
  if (!is_plain && !elaborator_.is_composed(place)) return {};
  std::vector<Instance*> parts;
  for (const Datum& item : Algebra::items_of(elaborator_.structure(place))) {
    for (const Datum::Option& option : item.options) {
      Instance* part = option.instance;
      if (part->parent != place.owner || part->feature != place.feature ||
          std::ranges::count(parts, part) > 0)
        continue;
      if (repeats_an_ancestor(*part))
        throw Gap(usage.span, "'" + path_text(part->path) + "' contains itself");
      parts.push_back(part);
    }
  }
  return parts;
}

/// What an expression gives to a composite feature, unless it has its own place in the scope.
std::vector<Instance*> Collector::given_parts(Place place) {
  const Feature& feature = place.declared();
  const Shape& shape = elaborator_.shape_of(feature.elements);
  if (shape.scalar || !shape.variants.empty() || feature.is(&Element::is_reference) ||
      feature.first().role != Role::None || elaborator_.is_composed(place))
    return {};
  std::vector<Instance*> parts;
  for (const Datum& item : Algebra::items_of(elaborator_.value(place))) {
    for (const auto& [when, part] : item.options) {
      if (part->is_text() || (part->is_within_scope && !part->is_call)) continue;
      if (!when.is_true() || !item.present.is_true())
        throw Gap(feature.first().span,
                  "the checks of a value that is chosen by an expression are not evaluated");
      if (visitors_.insert(part).second) parts.push_back(part);
    }
  }
  return parts;
}

void Collector::add_action(Place place, Behaviours& found) {
  const Feature& feature = place.declared();
  if (feature.first().is_abstract || feature.is(&Element::is_reference)) return;
  const auto orders_it = [&](const Element* member) {
    const auto names_it = [&](const Path& end) {
      return !end.segments.empty() && end.segments[0] == feature.name;
    };
    return member->kind == Element::Kind::Transition &&
           (names_it(member->source) || names_it(member->target));
  };
  const auto has_order = [&](const Element* owner) { return std::ranges::any_of(owner->members, orders_it); };
  if (feature.is(&Element::follows) || std::ranges::any_of(place.owner->shape->lineage, has_order))
    throw Gap(feature.first().span, "an order among the actions of a part has no meaning here");
  const auto counted = std::ranges::find_if(feature.elements, &Element::upper);
  const bool repeats =
      counted == feature.elements.end() || (*counted)->upper->kind == Expression::Kind::Infinity;
  if (!repeats && (*counted)->upper->text != "1")
    throw Gap((*counted)->span, "an action is performed once or any number of times here");
  // The multiplicity counts its performances, so it makes no instances.
  const bool is_one = counted == feature.elements.end() || ((*counted)->lower == nullptr && !repeats);
  Instance& action =
      is_one ? *algebra_.expect(Datum::Kind::Object, elaborator_.structure(place), feature.first().span)
                    .options[0]
                    .instance
             : elaborator_.instantiate(feature.elements, place.owner, {std::string(feature.name)});
  found.actions.push_back({&action, repeats});
}

void Collector::add_behaviours(Instance& owner, Behaviours& found) {
  for (std::size_t i = 0; i < owner.shape->features.size(); ++i) {
    const Feature& feature = owner.shape->features[i];
    const Element& usage = feature.first();
    // A portion has the behaviour of its whole, and what is invoked runs where it is invoked.
    if (!catalogue_.is_looked_into(usage) || !catalogue_.contents(usage).machine || usage.is_portion)
      continue;
    const Keyword word = catalogue_.keyword(usage);
    const auto is_invoked = [&](const Element* at) { return catalogue_.is_invoked(*at); };
    const auto exhibits_it = [&](const Feature& other) {
      return !other.first().references.empty() && &other != &feature &&
             catalogue_.names().conforms(other.first(), usage);
    };
    if (std::ranges::any_of(feature.elements, is_invoked) &&
        (word != Keyword::State || std::ranges::any_of(owner.shape->features, exhibits_it)))
      continue;
    try {
      const Descent descent(depth_, kMostLevels, usage.span);
      if (word == Keyword::State) {
        std::ranges::copy(parts_of({&owner, i}), std::back_inserter(found.machines));
      } else if (!catalogue_.is_behaviour(usage)) {
        for (Instance* part : parts_of({&owner, i})) add_behaviours(*part, found);
      } else if (!catalogue_.is_behaviour(*owner.shape->lineage[0])) {
        add_action({&owner, i}, found);
      }
    } catch (const Gap& gap) {
      algebra_.note(gap);
    }
  }
}

Behaviours Collector::behaviours(Instance& root) {
  Behaviours found;
  if (root.shape->has(Keyword::State)) {
    found.machines.push_back(&root);
    return found;
  }
  if (catalogue_.is_behaviour(*root.shape->lineage[0]) && !steps_of(root).empty())
    found.actions.push_back({&root, false});
  add_behaviours(root, found);
  return found;
}

bool Collector::has_something_to_visit(Place place) {
  const Feature& feature = place.declared();
  const bool is_stated = feature.has_role(Role::Satisfy) || feature.has_role(Role::Assert);
  if (place.owner->shape->lineage[0]->kind == Element::Kind::Package) return is_stated;
  if (is_stated || elaborator_.shape_of(feature.elements).has(Keyword::Requirement))
    return std::ranges::any_of(feature.elements, [&](auto* at) { return catalogue_.is_looked_into(*at); });
  // These last no longer than a step, and checks are made between steps.
  if (feature.has_role(Role::Entry) || feature.has_role(Role::Exit) || elaborator_.is_sibling_portion(place))
    return false;
  const Catalogue::Contents contents = catalogue_.contents(feature.first());
  return catalogue_.is_looked_into(feature.first()) && (contents.checks || contents.variation);
}

void Collector::descend(Place place, Instance& part, Term applies) {
  const std::size_t first = problem_.checks.size();
  if (!catalogue_.is_behaviour(place.declared().first())) {
    walk(part, applies);
  } else if (activity_.contains(&part)) {
    walk(part, algebra_.all({applies, activity_.at(&part)}));
    for (Check& check : std::span(problem_.checks).subspan(first)) check.is_in_behaviour = true;
  }
}

void Collector::visit(Place place, Term applies) {
  if (!has_something_to_visit(place)) return;
  const Feature& feature = place.declared();
  const bool is_claim =
      feature.has_role(Role::Satisfy) || elaborator_.shape_of(feature.elements).has(Keyword::Requirement);
  const bool is_check = is_claim || feature.has_role(Role::Assert);
  const Descent descent(depth_, kMostLevels, feature.first().span);
  for (Instance* part : parts_of(place)) {
    const Term here = algebra_.all({applies, part->active});
    if (is_claim) {
      claim(*part, *place.owner, here);
    } else if (is_check) {
      add_check(*part, {here});
    } else {
      descend(place, *part, here);
    }
  }
  if (is_check || !catalogue_.contents(feature.first()).checks) return;
  for (Instance* part : given_parts(place)) descend(place, *part, applies);
}

void Collector::walk(Instance& instance, Term applies) {
  for (std::size_t i = 0; i < instance.shape->features.size(); ++i) {
    try {
      visit({&instance, i}, applies);
    } catch (const Gap& gap) {
      algebra_.note(gap);
    }
  }
}

void Collector::require_from_outside(const Element& outside, Instance& root) {
  Instance& requirement = elaborator_.instantiate({&outside}, &root, {std::string(name_of(outside))});
  requirement.is_within_scope = false;
  Setting setting;
  if (const auto subject = requirement.shape->feature_with(Role::Subject)) {
    const auto own = root.shape->feature_with(Role::Subject);
    setting.subject = own ? elaborator_.value({&root, *own}) : Datum::object(root);
    Elaborator::pin({&requirement, *subject}, *setting.subject);
  }
  require(requirement, setting);
  if (!setting.subject) setting.subject = Datum::object(root);
  require_of_portions(requirement, setting);
}

void Collector::collect(Instance& root) {
  const Element& scope = *root.shape->lineage[0];
  for (const Path* path : root.shape->unresolved) algebra_.doubt(unresolved(*path));
  const auto guarded = [&](const auto& work) {
    try {
      work();
    } catch (const Gap& gap) {
      algebra_.note(gap);
    }
  };
  if (root.shape->has(Keyword::Requirement)) {
    if (const auto subject = root.shape->feature_with(Role::Subject))
      guarded([&] { visit({&root, *subject}, kTrue); });
    guarded([&] { require(root, {.is_wanted = selected_.empty(), .is_selected = selected_.empty()}); });
  } else {
    walk(root, kTrue);
  }
  for (const Element* outside : selected_.empty() ? catalogue_.requirements_on(scope) : selected_) {
    if (std::ranges::count(met_, outside) > 0) continue;
    const std::size_t first = problem_.requirements.size();
    guarded([&] { require_from_outside(*outside, root); });
    if (first < problem_.requirements.size()) problem_.requirements[first].element = outside;
  }
  name_checks();
}

/// A check goes by its short name, unless a different one has the same.
void Collector::name_checks() {
  std::map<std::string, std::set<std::string>> namesakes;
  for (const Check& check : problem_.checks) namesakes[check.name].insert(check.qualified);
  std::set<std::tuple<std::string, Term, Term, Term, Term>> seen;
  std::erase_if(problem_.checks, [&](const Check& check) {
    return !seen.emplace(check.qualified, check.applies, check.assumed, check.holds, check.fault).second;
  });
  for (Check& check : problem_.checks) {
    if (namesakes[check.name].size() > 1) check.name = check.qualified;
  }
}

bool Collector::make_rule(Instance& root, const std::string& name) {
  const std::string last = segments_of(name).back();
  const auto is_named = [&](const Check& check) {
    return check.name == name || check.qualified == name || segments_of(check.qualified).back() == last;
  };
  const bool is_exact = std::ranges::count(problem_.checks, name, &Check::name) > 0;
  const auto is_meant = [&](const Check& check) { return is_exact ? check.name == name : is_named(check); };
  const auto unasserted = root.shape->by_name.find(last);
  if (std::ranges::none_of(problem_.checks, is_meant) && std::ranges::none_of(problem_.rules, is_named) &&
      unasserted != root.shape->by_name.end()) {
    for (Instance* constraint : parts_of({&root, unasserted->second})) {
      if (!constraint->shape->has(Keyword::Constraint)) return false;
      const std::size_t known = problem_.checks.size();
      add_check(*constraint, {});
      if (problem_.checks.size() == known) throw InputError("--assume", problem_.gaps.back());
    }
  }
  std::ranges::copy_if(problem_.checks, std::back_inserter(problem_.rules), is_meant);
  std::erase_if(problem_.checks, is_meant);
  return std::ranges::any_of(problem_.rules, is_named);
}

}  // namespace hone::sysml::detail
