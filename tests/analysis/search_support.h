#pragma once

#include <gtest/gtest.h>

#include "hone/analysis/arg/refiner.h"
#include "hone/analysis/refinement/refuters.h"
#include "hone/analysis/unfolded_lts.h"
#include "hone/tests/support/workbench.h"

namespace hone::test {

struct SearchOptions {
  Pruning pruning = Pruning::Lazy;
  refuters::Anchor anchor = refuters::Anchor::Start;
  SearchOrder order = breadth_first();
  std::vector<Hint> hints = {};  ///< For the first precision.
  bool certifies_proofs = true;
};

/// Runs CEGAR on the Lts itself, and gives `safe`, `unsafe` or the reason for neither. The certifier must
/// accept the evidence, restated for the unfolded Lts.
template <Lts L, class D>
std::string search_and_certify(Workbench& bench, L& lts, D& domain, const SearchOptions& options = {}) {
  ArgAbstractor abstractor(lts, domain, bench.session, {.order = options.order, .max_nodes = 20'000});
  const Refuter refuter = refuters::sequence_interpolation(Interpolator(*bench.z3), options.anchor);
  ArgRefiner refiner(abstractor, TraceChecker(*bench.z3, refuter), {options.pruning});
  typename D::Prec first{};
  for (const Hint& hint : options.hints) first = domain.refine(first, hint);
  Located precision(Granularity::Global, first);
  const auto result = cegar(abstractor, refiner, precision, bench.session);
  if (const auto* unknown = std::get_if<Unknown>(&result)) return unknown->reason;

  const auto unfolded = unfold(lts, bench.session);
  if (const auto* unsafe = std::get_if<Unsafe<Execution<typename L::Action>>>(&result)) {
    EXPECT_EQ(bench.judge(unfolded.program(), unfolded.to_run(unsafe->counterexample).value()), "accepted");
    return "unsafe";
  }
  if (options.certifies_proofs) {
    const auto formula = [&](const auto& state) { return domain.formula(state); };
    EXPECT_EQ(bench.judge(unfolded.program(), unfolded.to_invariant(*abstractor.proof(), formula)),
              "accepted");
  }
  return "safe";
}

}  // namespace hone::test
