#include "hone/analysis/zones/timed_cegar.h"

#include "hone/analysis/arg/refiner.h"
#include "hone/analysis/detail/cegar_parts.h"
#include "hone/analysis/domains/product.h"
#include "hone/analysis/zones/detail/network_lts.h"

namespace hone {

SafetyResult<TransitionSystem::Invariant, TimedNetwork::Counterexample> timed_cegar(
    const TimedNetwork& network, const CegarOptions& options, const CegarParts& parts) {
  using Search = CegarOptions::Search;
  if (options.abstractor == CegarOptions::Abstractor::Impact || options.search == Search::Priority ||
      options.search == Search::ErrorDistance)
    throw Unsupported("Impact, or a search by distance to the error, on a timed network");
  Session& session = parts.abstraction.session();
  Context& ctx = session.ctx;
  Program data;
  for (const TimedNetwork::Data& variable : network.data) {
    if (!variable.temporary) data.variables.push_back({variable.term});
  }
  detail::NetworkLts lts(ctx, network, session.budget);
  Product domain(ctx, Joint(ctx), ZoneDomain(ctx, network.clocks),
                 detail::choose_domain(data, options, parts));
  ArgAbstractor abstractor(lts, domain, session, detail::exploration(data, options, parts));
  ArgRefiner refiner(abstractor, detail::trace_checker(parts), detail::refinement(options, parts));
  Located precision(
      options.granularity,
      std::tuple(NoPrec(), detail::initial_precision(ctx, domain.component<1>(), data, options)));

  auto result = cegar(abstractor, refiner, precision, session, parts.observer);
  if (auto* unknown = std::get_if<Unknown>(&result)) return std::move(*unknown);
  if (const auto* unsafe = std::get_if<Unsafe<Execution<detail::NetworkAction>>>(&result))
    return Unsafe<TimedNetwork::Counterexample>{detail::NetworkLts::to_run(unsafe->counterexample)};
  const auto arg = abstractor.proof();
  std::vector<Term> cases;
  for (const auto& [location, states] :
       invariant_of(ctx, arg->graph(), [&](NodeId node) { return domain.formula(arg->state(node)); })) {
    // Before the start the clocks are arbitrary, which a zone cannot say of negative values.
    cases.push_back(
        ctx.all({lts.formula(location), location == detail::NetworkLts::initial() ? kTrue : states}));
  }
  return Safe<TransitionSystem::Invariant>{{ctx.any(cases)}};
}

}  // namespace hone
