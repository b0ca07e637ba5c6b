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
  if (!is_attribute && !elaborator_.is_composed(place)) return {};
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

std::vector<Instance*> Collector::machines(Instance& root) {
  if (root.shape->has(Keyword::State)) return {&root};
  std::vector<Instance*> found;
  for (std::size_t i = 0; i < root.shape->features.size(); ++i) {
    const Element& usage = root.shape->features[i].first();
    if (!catalogue_.is_looked_into(usage) || !catalogue_.contents(usage).machine) continue;
    try {
      const Descent descent(depth_, kMostLevels, usage.span);
      for (Instance* part : parts_of({&root, i}))
        std::ranges::copy(machines(*part), std::back_inserter(found));
    } catch (const Gap& gap) {
      algebra_.note(gap);
    }
  }
  return found;
}

void Collector::visit(Place place, Term applies) {
  const Feature& feature = place.declared();
  const Shape& shape = elaborator_.shape_of(feature.elements);
  const bool is_claim = feature.has_role(Role::Satisfy) || shape.has(Keyword::Requirement);
  const bool is_check = is_claim || feature.has_role(Role::Assert);
  const bool is_package = place.owner->shape->lineage[0]->kind == Element::Kind::Package;
  if (feature.has_role(Role::Perform) && shape.has(Keyword::Action) &&
      std::ranges::count(shape.features, Keyword::Assign,
                         [](const Feature& step) { return step.first().keyword; }) > 0)
    algebra_.note(Gap(feature.first().span, "an action is performed only by a state machine"));
  if (is_package && !feature.has_role(Role::Satisfy) && !feature.has_role(Role::Assert)) return;
  if (!is_check &&
      (!catalogue_.is_looked_into(feature.first()) || !catalogue_.contents(feature.first()).any()))
    return;
  if (is_claim &&
      !std::ranges::any_of(feature.elements, [&](auto* at) { return catalogue_.is_looked_into(*at); }))
    return;
  const Descent descent(depth_, kMostLevels, feature.first().span);
  for (Instance* part : parts_of(place)) {
    const Term here = algebra_.all({applies, part->active});
    if (is_claim) {
      claim(*part, *place.owner, here);
    } else if (is_check) {
      add_check(*part, {here});
    } else if (!shape.has(Keyword::State)) {
      walk(*part, here);
    } else if (activity_.contains(part)) {
      walk(*part, algebra_.all({here, activity_.at(part)}));
    }
  }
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

void Collector::collect(Instance& root) {
  const Element& scope = *root.shape->lineage[0];
  for (const Path* path : root.shape->unresolved) algebra_.note(unresolved(*path));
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
    guarded([&] {
      Instance& requirement = elaborator_.instantiate({outside}, &root, {std::string(name_of(*outside))});
      requirement.is_within_scope = false;
      if (const auto subject = requirement.shape->feature_with(Role::Subject)) {
        const auto own = root.shape->feature_with(Role::Subject);
        Elaborator::pin({&requirement, *subject},
                        own ? elaborator_.value({&root, *own}) : Datum::object(root));
      }
      require(requirement, {});
    });
    if (first < problem_.requirements.size()) problem_.requirements[first].element = outside;
  }
  name_checks();
}

/// A check goes by its short name, unless a different one has the same.
void Collector::name_checks() {
  std::map<std::string, std::set<std::string>> namesakes;
  for (const Check& check : problem_.checks) namesakes[check.name].insert(check.qualified);
  std::set<std::tuple<std::string, Term, Term, Term>> seen;
  std::erase_if(problem_.checks, [&](const Check& check) {
    return !seen.emplace(check.qualified, check.applies, check.assumed, check.holds).second;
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
