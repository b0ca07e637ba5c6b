#pragma once

#include "hone/analysis/arg/refiner.h"
#include "hone/analysis/cegar_engine.h"

/// The objects that CEGAR's options name.
namespace hone::detail {

AnyDomain choose_domain(const Program& program, const CegarOptions& options, const CegarParts& parts);
AnyDomain::Prec initial_precision(Context& ctx, AnyDomain& domain, const Program& program,
                                  const CegarOptions& options);
ExplorationOptions exploration(const Program& blocks, const CegarOptions& options, const CegarParts& parts);
RefinementOptions refinement(const CegarOptions& options, const CegarParts& parts);
TraceChecker trace_checker(const CegarParts& parts);

}  // namespace hone::detail
