#include "hone/analysis/detail/cegar_parts.h"

#include "hone/analysis/domains/adapters.h"
#include "hone/analysis/domains/interval.h"
#include "hone/analysis/domains/unit.h"
#include "hone/analysis/domains/write_tracking.h"
#include "hone/core/encoding.h"

namespace hone::detail {
namespace {

AnyDomain make_domain(Backend& backend, const Program& program, const CegarOptions& options) {
  using Domain = CegarOptions::Domain;
  Context& ctx = backend.ctx();
  const auto predicates = [&](PredicateAbstraction abstraction) {
    const bool cartesian = abstraction == PredicateAbstraction::Cartesian;
    return PredicateDomain(
        backend, abstraction,
        options.split.value_or(cartesian ? PredicateSplit::Conjuncts : PredicateSplit::Atoms));
  };
  const auto values_and = [&](PredicateAbstraction abstraction) {
    ExplicitPredicateDomain::Policy policy{
        options.auto_explicit, initial_hints(ctx, program, InitialPrecision::ControlVariables)[0].variables};
    for (const Hint& hint : initial_hints(ctx, program, InitialPrecision::AllAssumptions))
      policy.model_atoms.push_back(hint.formula);
    return AnyDomain(ExplicitPredicateDomain(ctx, ExplicitDomain(backend, {options.max_successors}),
                                             predicates(abstraction), policy));
  };
  switch (options.domain) {
    case Domain::Cartesian: return AnyDomain(predicates(PredicateAbstraction::Cartesian));
    case Domain::Boolean: return AnyDomain(predicates(PredicateAbstraction::Boolean));
    case Domain::BooleanSplit: return AnyDomain(predicates(PredicateAbstraction::BooleanSplit));
    case Domain::Explicit: return AnyDomain(ExplicitDomain(backend, {options.max_successors}));
    case Domain::ExplicitCartesian: return values_and(PredicateAbstraction::Cartesian);
    case Domain::ExplicitBoolean: return values_and(PredicateAbstraction::Boolean);
    case Domain::ExplicitBooleanSplit: return values_and(PredicateAbstraction::BooleanSplit);
    case Domain::Interval: {
      // What is no number has no bounds, and is kept by value.
      const auto not_a_number = [&ctx](Term variable) { return !ctx.sort(variable).is_numeric(); };
      return AnyDomain(Product(ctx, Joint(ctx),
                               ExplicitDomain(backend, {options.max_successors, not_a_number}),
                               IntervalDomain(backend)));
    }
    case Domain::Unit: break;
  }
  return AnyDomain(UnitDomain());
}

Refuter make_refuter(Backend& backend, const CegarOptions& options) {
  using Refinement = CegarOptions::Refinement;
  const auto interpolator = [&] {
    switch (options.interpolation) {
      case CegarOptions::Interpolation::HornEngine:
        return Interpolator(backend, {InterpolationMethod::HornEngine});
      case CegarOptions::Interpolation::Farkas:
        return Interpolator(backend, {InterpolationMethod::Farkas, InterpolationMethod::Projection});
      case CegarOptions::Interpolation::Chain:
        return Interpolator(backend, {InterpolationMethod::Farkas, InterpolationMethod::HornEngine,
                                      InterpolationMethod::Projection});
      case CegarOptions::Interpolation::Projection: break;
    }
    return Interpolator(backend);
  };
  switch (options.refinement) {
    case Refinement::Sequence:
    case Refinement::MultiSequence: return refuters::sequence_interpolation(interpolator());
    case Refinement::PivotSequence:
      return refuters::sequence_interpolation(interpolator(), refuters::Anchor::Pivot);
    case Refinement::ForwardBinary: return refuters::forward_interpolation(interpolator());
    case Refinement::BackwardBinary: return refuters::backward_interpolation(interpolator());
    case Refinement::UnsatCore: return refuters::unsat_core(backend);
    case Refinement::CoreOfPreconditions: return refuters::core_of_preconditions(backend);
    default: break;
  }
  const auto variant =
      static_cast<unsigned>(options.refinement) - static_cast<unsigned>(Refinement::NewtonSp);
  return refuters::newton(backend, {.forward = (variant & 1U) == 0,
                                    .relevant_only = (variant & 4U) != 0,
                                    .live_only = (variant & 2U) != 0});
}

SearchOrder make_search_order(const Program& program, const CegarOptions& options) {
  switch (options.search) {
    case CegarOptions::Search::DepthFirst: return depth_first();
    case CegarOptions::Search::Priority: return shortest_counterexample_first(distances_to_error(program));
    case CegarOptions::Search::ErrorDistance: return nearest_to_error(distances_to_error(program));
    case CegarOptions::Search::Random: return random_order(options.seed);
    case CegarOptions::Search::BreadthFirst: break;
  }
  return breadth_first();
}

std::size_t counterexamples_wanted(const CegarOptions& options) {
  return options.stop_after.value_or(options.refinement == CegarOptions::Refinement::MultiSequence ? 0 : 1);
}

}  // namespace

AnyDomain choose_domain(const Program& program, const CegarOptions& options, const CegarParts& parts) {
  AnyDomain chosen = parts.domain ? *parts.domain : make_domain(parts.abstraction, program, options);
  if (options.track_pointers) chosen = AnyDomain(WriteTracking(parts.abstraction.ctx(), chosen));
  return options.optimise_statements ? AnyDomain(OptimisedStatements(parts.abstraction.ctx(), chosen))
                                     : chosen;
}

AnyDomain::Prec initial_precision(Context& ctx, AnyDomain& domain, const Program& program,
                                  const CegarOptions& options) {
  AnyDomain::Prec precision;
  for (const Hint& hint : initial_hints(ctx, program, options.initial_precision))
    precision = domain.refine(precision, hint);
  return precision;
}

ExplorationOptions exploration(const Program& blocks, const CegarOptions& options, const CegarParts& parts) {
  return {make_search_order(blocks, options), counterexamples_wanted(options), parts.observer,
          options.max_nodes};
}

RefinementOptions refinement(const CegarOptions& options, const CegarParts& parts) {
  const bool multi = options.refinement == CegarOptions::Refinement::MultiSequence;
  return {options.pruning, multi || counterexamples_wanted(options) != 1, parts.observer};
}

TraceChecker trace_checker(const CegarOptions& options, const CegarParts& parts) {
  return {parts.refinement, parts.refuter ? parts.refuter : make_refuter(parts.refinement, options)};
}

}  // namespace hone::detail
