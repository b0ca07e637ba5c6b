#include <algorithm>

#include "hone/formalisms/sysml/detail/collector.h"

namespace hone::sysml::detail {
namespace {

using Keyword = Element::Keyword;
using Role = Element::Role;

std::string title_of(const Instance& instance) {
  for (const Element* element : instance.shape->lineage) {
    if (!name_of(*element).empty()) return std::string(name_of(*element));
    if (!element->references.empty()) return element->references[0].segments.back();
  }
  const Element& unnamed = *instance.shape->lineage[0];
  const char* word = unnamed.role == Role::Assert ? "assert" : "require";
  return (unnamed.role == Role::Objective ? "objective" : word) +
         ("@" + std::to_string(unnamed.span.position().line));
}

/// Only a composite requirement is a subrequirement without saying so.
bool is_only_mentioned(const Feature& feature) {
  return std::ranges::all_of(feature.elements, [](const Element* at) {
    return at->is_reference && at->role == Role::None && at->specialises.empty();
  });
}

}  // namespace

void Collector::mark_read(const Instance& check) {
  for (const Element* element : check.shape->lineage) elaborator_.parts().mark_read(element);
}

Datum Collector::truth(Instance& constraint) {
  mark_read(constraint);
  const Element& usage = *constraint.shape->lineage[0];
  const Element* body = constraint.shape->with(&Element::result);
  Datum value = algebra_.expect(Datum::Kind::Boolean, elaborator_.result(constraint, usage.span),
                                body != nullptr ? body->result->span : usage.span);
  if (is_denied(*constraint.shape)) value.term = algebra_.ctx().negate(value.term);
  return value;
}

void Collector::add_check(Instance& constraint, const Setting& setting) {
  const Element& usage = *constraint.shape->lineage[0];
  const std::string title = title_of(constraint);
  Check check{setting.requirement ? problem_.requirements[*setting.requirement].name + "::" + title : title};
  std::vector<Access> owner = constraint.parent->path;
  for (Access& step : owner) step.index.reset();
  // Two without a name may share a line.
  const bool is_unnamed = title.find('@') != std::string::npos;
  owner.push_back({is_unnamed ? title + ":" + std::to_string(usage.span.position().column) : title});
  check.qualified = path_text(owner);
  Elaborator::Trail& trail = elaborator_.trail();
  trail = {};
  try {
    const Datum value = truth(constraint);
    check.holds = value.term;
    check.fault = algebra_.any({setting.fault, algebra_.all({setting.assumed, value.fault})});
  } catch (const Gap& gap) {
    const std::string message = std::string(gap.what()) + ", so " + check.name + " is not checked";
    if (std::ranges::count(problem_.gaps, message) == 0) problem_.gaps.push_back(message);
    problem_.unchecked.push_back(check.name);
    if (!gap.unmeasured.empty()) problem_.unmeasured.emplace_back(check.name, gap.unmeasured);
    return;
  }
  const Element* body = constraint.shape->with(&Element::result);
  check.place = place(usage.span);
  check.text = text_of(body == &usage && !usage.is_negated ? body->result->span : usage.span);
  check.requirement = setting.requirement;
  check.applies = setting.applies;
  check.assumed = setting.assumed;
  for (const auto& [text, datum] : trail.reads) {
    if (std::ranges::count(check.readings, text, &Reading::name) > 0) continue;
    if (auto reading = reading_of(algebra_, text, datum)) check.readings.push_back(std::move(*reading));
  }
  for (const Element* used : trail.uses) {
    if (auto line = used == &usage ? std::nullopt : where_line(elaborator_, *used))
      check.notes.push_back(*line);
  }
  problem_.checks.push_back(std::move(check));
}

void Collector::assume(Instance& requirement, Setting& setting) {
  for (std::size_t i = 0; i < requirement.shape->features.size(); ++i) {
    if (!requirement.shape->features[i].has_role(Role::Assume)) continue;
    Datum value = Datum::boolean(kTrue);
    try {
      const std::vector<Instance*> constraints = parts_of({&requirement, i});
      if (constraints.size() != 1)
        throw Gap(requirement.shape->features[i].first().span,
                  "this assumption is not one constraint with a body");
      value = truth(*constraints[0]);
    } catch (const Gap& gap) {
      value.fault = algebra_.fault_of(gap);
    }
    setting.fault = algebra_.any({setting.fault, algebra_.all({setting.assumed, value.fault})});
    setting.assumed = algebra_.all({setting.assumed, algebra_.ctx().negate(value.fault), value.term});
  }
}

void Collector::require_all(Instance& requirement, const Setting& setting) {
  bool has_any = false;
  for (std::size_t i = 0; i < requirement.shape->features.size(); ++i) {
    const Feature& feature = requirement.shape->features[i];
    const bool is_nested =
        elaborator_.shape_of(feature.elements).has(Keyword::Requirement) && !is_only_mentioned(feature);
    const bool is_required = feature.has_role(Role::Require) || feature.has_role(Role::Assert);
    if (feature.has_role(Role::Assume) || feature.has_role(Role::Subject) || (!is_nested && !is_required))
      continue;
    has_any = true;
    for (Instance* part : parts_of({&requirement, i})) {
      Setting inner = setting;
      inner.applies = algebra_.all({setting.applies, part->active});
      if (is_nested) require(*part, inner);
      if (!is_nested && setting.is_wanted) add_check(*part, inner);
    }
  }
  if (!has_any && setting.is_wanted && requirement.shape->unresolved.empty())
    algebra_.note(
        Gap(requirement.shape->lineage[0]->span, title_of(requirement) + " has no constraint to check"));
}

/// `not satisfy` is one check, which fails where all of the requirement's hold.
void Collector::deny(std::size_t first_check, Instance& requirement, const Setting& setting) {
  Context& ctx = algebra_.ctx();
  const Element& usage = *requirement.shape->lineage[0];
  Check denial{"not " + title_of(requirement), "not " + place(usage.span), place(usage.span),
               text_of(usage.span)};
  denial.applies = setting.applies;
  denial.holds = kFalse;
  for (const Check& check : std::span(problem_.checks).subspan(first_check)) {
    denial.holds = ctx.any({denial.holds, ctx.all({check.applies, check.assumed, ctx.negate(check.holds)})});
    denial.fault = ctx.any({denial.fault, check.fault});
    std::ranges::copy(check.readings, std::back_inserter(denial.readings));
  }
  problem_.checks.resize(first_check);
  problem_.checks.push_back(std::move(denial));
}

void Collector::require(Instance& requirement, Setting setting) {
  const Shape& shape = *requirement.shape;
  const Descent descent(depth_, kMostLevels, shape.lineage[0]->span);
  for (const Element* selected : selected_) {
    if (!shape.has(selected)) continue;
    setting.is_wanted = setting.is_selected = true;
    met_.push_back(selected);
  }
  mark_read(requirement);
  const auto gaps_met = [&] { return algebra_.gaps_met() + problem_.unchecked.size(); };
  const std::size_t known_gaps = gaps_met();
  if (const std::optional<std::size_t> subject = shape.feature_with(Role::Subject)) {
    const Place place{&requirement, *subject};
    const bool has_value = elaborator_.shape_of(place.declared().elements).with(&Element::value) != nullptr;
    if (setting.subject && !has_value && !place.slot().is_pinned) Elaborator::pin(place, *setting.subject);
    setting.subject.reset();
    try {
      setting.subject = elaborator_.value(place);
    } catch (const Gap& gap) {
      algebra_.note(gap);
    }
  }
  for (const Path* path : shape.unresolved)
    setting.fault = algebra_.any({setting.fault, algebra_.fault_of(unresolved(*path))});
  assume(requirement, setting);
  const std::size_t first_requirement = problem_.requirements.size();
  const std::size_t first_check = problem_.checks.size();
  if (setting.is_wanted) {
    problem_.requirements.push_back(
        {title_of(requirement), setting.applies, setting.assumed, setting.is_selected, !setting.requirement});
    setting.requirement = first_requirement;
  }
  require_all(requirement, setting);
  if (!is_denied(shape) || !setting.is_wanted) return;
  problem_.requirements.resize(first_requirement);
  if (gaps_met() == known_gaps) {
    deny(first_check, requirement, setting);
  } else {
    problem_.checks.resize(first_check);
    problem_.unchecked.push_back("not " + title_of(requirement));
  }
}

/// What a subject has to satisfy, it has to satisfy in each of its snapshots and time slices.
void Collector::require_of_portions(Instance& requirement, const Setting& setting) {
  if (!setting.subject || setting.subject->options.size() != 1 || is_denied(*requirement.shape)) return;
  for (Instance* portion : elaborator_.portions_of(*setting.subject->options[0].instance)) {
    Instance& again = elaborator_.instantiate(requirement.shape->lineage, requirement.parent, {});
    again.path = portion->path;
    again.path.push_back({title_of(requirement)});
    again.is_within_scope = false;
    again.fallback = portion;
    Setting there = setting;
    there.subject = Datum::object(*portion);
    there.applies = algebra_.all({setting.applies, portion->active});
    if (const auto subject = again.shape->feature_with(Role::Subject))
      Elaborator::pin({&again, *subject}, *there.subject);
    require(again, std::move(there));
  }
}

void Collector::claim(Instance& requirement, Instance& holder, Term applies) {
  const Element& usage = *requirement.shape->lineage[0];
  const std::optional<std::size_t> subject = requirement.shape->feature_with(Role::Subject);
  const std::optional<std::size_t> holders_subject = holder.shape->feature_with(Role::Subject);
  Setting setting{.applies = applies, .is_wanted = selected_.empty()};
  const Elements& lineage = requirement.shape->lineage;
  const auto stated = std::ranges::find(lineage, Role::Satisfy, &Element::role);
  const bool says_by = stated != lineage.end() && !(*stated)->operands.empty();
  if (says_by) {
    setting.subject = elaborator_.evaluate(*(*stated)->operands[0], {&holder, (*stated)->owner});
    // Without a subject of its own, its names fall to the one that satisfies it.
    if (!subject && setting.subject->options.size() == 1)
      requirement.fallback = setting.subject->options[0].instance;
    if (subject) Elaborator::pin({&requirement, *subject}, *setting.subject);
  } else if (auto result = result_as_subject(requirement, holder)) {
    setting.subject = std::move(result);
  } else if (holders_subject) {
    if (!subject || catalogue_.admits(usage, holder.shape->features[*holders_subject].first()))
      setting.subject = elaborator_.value({&holder, *holders_subject});
  } else if (stated != lineage.end() || catalogue_.admits(usage, *holder.shape->lineage[0])) {
    if (holder.shape->lineage[0]->kind != Element::Kind::Package) setting.subject = Datum::object(holder);
  }
  require(requirement, setting);
  if (says_by) require_of_portions(requirement, setting);
}

}  // namespace hone::sysml::detail
