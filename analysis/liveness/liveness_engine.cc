#include "hone/analysis/liveness/liveness_engine.h"

#include "hone/analysis/detail/cegar_parts.h"
#include "hone/analysis/edge_lts.h"
#include "hone/analysis/liveness/lasso_refiner.h"
#include "hone/analysis/liveness/ranked_invariant.h"
#include "hone/core/liveness.h"

namespace hone {
namespace {

using detail::EdgeLts;

class LivenessEngine final : public Engine<Program> {
 public:
  LivenessEngine(Program program, const CegarOptions& cegar, const LivenessOptions& options,
                 const CegarParts& parts)
      : session_(parts.abstraction.session()),
        observer_(parts.observer),
        program_(std::move(program)),
        lts_(session_.ctx, program_, session_.budget),
        domain_(detail::choose_domain(program_, cegar, parts)),
        abstractor_(lts_, domain_, session_, options.search, cegar.max_nodes),
        refiner_(
            abstractor_, {parts.refinement, detail::trace_checker(parts), options.check},
            [this](std::span<const EdgeAction> loop) { return steering(loop); }, observer_),
        precision_(cegar.granularity, detail::initial_precision(session_.ctx, domain_, program_, cegar)) {}

  Result<Program> check() override {
    auto result = cegar(abstractor_, refiner_, precision_, session_, observer_);
    if (auto* unknown = std::get_if<Unknown>(&result)) return std::move(*unknown);
    const auto* unsafe = std::get_if<Unsafe<LassoExecution<EdgeAction>>>(&result);
    if (unsafe == nullptr) return Safe<Proof>{invariant()};
    Run run = lts_.to_run(session_.ctx, unsafe->counterexample);
    run.loop_from = unsafe->counterexample.loop_from;
    return Unsafe<Run>{std::move(run)};
  }

 private:
  std::vector<Term> steering(std::span<const EdgeAction> loop) const {
    std::vector<EdgeId> edges;
    for (const EdgeAction& action : loop) edges.push_back(action.edge);
    return steering_variables(session_.ctx, program_, edges);
  }

  Proof invariant() {
    const auto graph = abstractor_.proof();
    return ranked_invariant(session_.ctx, graph->shape, program_.locations.size(), [&](NodeId node) {
      return LocatedFormula{graph->nodes[node].location, domain_.formula(graph->nodes[node].state)};
    });
  }

  Session& session_;
  Observer* observer_;
  Program program_;
  EdgeLts lts_;
  AnyDomain domain_;
  LassoAbstractor<EdgeLts, AnyDomain> abstractor_;
  LassoRefiner<EdgeLts, AnyDomain> refiner_;
  Located<AnyDomain::Prec> precision_;
};

}  // namespace

std::unique_ptr<Engine<Program>> make_liveness_engine(const Program& program, const CegarOptions& cegar,
                                                      const LivenessOptions& options,
                                                      const CegarParts& parts) {
  if (std::ranges::any_of(program.locations, &Program::Location::error))
    throw Unsupported("an error location beside accepting edges, for a search of lassos");
  if (cegar.abstractor == CegarOptions::Abstractor::Impact) throw Unsupported("accepting edges, for Impact");
  return std::make_unique<LivenessEngine>(program, cegar, options, parts);
}

}  // namespace hone
