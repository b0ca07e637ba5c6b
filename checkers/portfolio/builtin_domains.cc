#include "hone/analysis/domains/explicit_predicate.h"
#include "hone/analysis/domains/interval.h"
#include "hone/analysis/domains/octagon.h"
#include "hone/analysis/domains/product.h"
#include "hone/analysis/domains/unit.h"
#include "hone/checkers/portfolio/builtins.h"
#include "hone/checkers/portfolio/options/settings.h"

namespace hone::detail {
namespace {

using Abstraction = PredicateAbstraction;

ExplicitDomain values(const PartContext& part, std::function<bool(Term)> may_track = nullptr) {
  return ExplicitDomain(part.backend, {part.options.settings().cegar.max_successors, std::move(may_track)});
}

PredicateDomain predicates(const PartContext& part, Abstraction abstraction) {
  const PredicateSplit usual =
      abstraction == Abstraction::Cartesian ? PredicateSplit::Conjuncts : PredicateSplit::Atoms;
  return PredicateDomain(part.backend, abstraction, part.options.settings().cegar.split.value_or(usual));
}

template <Abstraction Kind>
AnyDomain only_predicates(const PartContext& part) {
  return AnyDomain(predicates(part, Kind));
}

template <Abstraction Kind>
AnyDomain values_and_predicates(const PartContext& part) {
  Context& ctx = part.backend.ctx();
  ExplicitPredicateDomain::Policy policy{
      part.options.settings().cegar.auto_explicit,
      initial_hints(ctx, part.program, InitialPrecision::ControlVariables)[0].variables};
  for (const Hint& hint : initial_hints(ctx, part.program, InitialPrecision::AllAssumptions))
    policy.model_atoms.push_back(hint.formula);
  return AnyDomain(ExplicitPredicateDomain(ctx, values(part), predicates(part, Kind), policy));
}

/// What is no number has no bounds, and is kept by value.
template <class Bounds>
AnyDomain bounds_on_numbers(const PartContext& part) {
  Context& ctx = part.backend.ctx();
  const auto not_a_number = [&ctx](Term variable) { return !ctx.sort(variable).is_numeric(); };
  return AnyDomain(Product(ctx, Joint(ctx), values(part, not_a_number), Bounds(part.backend)));
}

}  // namespace

std::vector<DomainRow> builtin_domains() {
  return {
      {.name = "pred-cart",
       .summary = "a conjunction of predicates",
       .make = only_predicates<Abstraction::Cartesian>,
       .aliases = {"predicate", "cartesian"},
       .needs_formulas = true},
      {.name = "pred-bool",
       .summary = "any Boolean combination of predicates",
       .make = only_predicates<Abstraction::Boolean>,
       .aliases = {"boolean"},
       .needs_formulas = true},
      {.name = "pred-split",
       .summary = "one state for each combination of predicates",
       .make = only_predicates<Abstraction::BooleanSplit>,
       .needs_formulas = true},
      {.name = "expl",
       .summary = "the values of the tracked variables",
       .make = [](const PartContext& part) { return AnyDomain(values(part)); },
       .aliases = {"explicit"}},
      {.name = "interval",
       .summary = "bounds on numbers, with widening; other variables by value",
       .make = bounds_on_numbers<IntervalDomain>,
       .aliases = {"intervals"}},
      {.name = "octagon",
       .summary = "the same on the sums and differences of two numbers, with joins",
       .make = bounds_on_numbers<OctagonDomain>,
       .aliases = {"octagons"}},
      {.name = "expl-pred-cart",
       .summary = "expl and pred-cart, strengthening each other",
       .make = values_and_predicates<Abstraction::Cartesian>,
       .aliases = {"expl-pred-combined", "product"}},
      {"expl-pred-bool", "the same with pred-bool", values_and_predicates<Abstraction::Boolean>},
      {"expl-pred-split", "the same with pred-split", values_and_predicates<Abstraction::BooleanSplit>},
      {"unit", "no data at all", [](const PartContext& /*part*/) { return AnyDomain(UnitDomain()); }},
  };
}

}  // namespace hone::detail
