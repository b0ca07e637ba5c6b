#include "hone/analysis/detail/cegar_parts.h"

#include "hone/analysis/domains/adapters.h"
#include "hone/analysis/domains/write_tracking.h"
#include "hone/core/encoding.h"

namespace hone::detail {
namespace {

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

std::size_t counterexamples_wanted(const CegarOptions& options, const CegarParts& parts) {
  return options.stop_after.value_or(parts.takes_all_paths ? 0 : 1);
}

}  // namespace

AnyDomain choose_domain(const Program& program, const CegarOptions& options, const CegarParts& parts) {
  AnyDomain chosen = parts.domain(program);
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
  return {make_search_order(blocks, options), counterexamples_wanted(options, parts), parts.observer,
          options.max_nodes};
}

RefinementOptions refinement(const CegarOptions& options, const CegarParts& parts) {
  return {options.pruning, parts.takes_all_paths || counterexamples_wanted(options, parts) != 1,
          parts.observer};
}

TraceChecker trace_checker(const CegarParts& parts) { return {parts.refinement, parts.refuter()}; }

}  // namespace hone::detail
