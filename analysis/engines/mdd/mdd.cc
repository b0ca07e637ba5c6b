#include "hone/analysis/engines/mdd/mdd.h"

#include "hone/analysis/engines/mdd/detail/parts.h"
#include "hone/core/mdd/diagram_formula.h"

namespace hone {
namespace {

std::vector<std::vector<Value>> all_solutions(Context& ctx, Solver& solver, Term formula,
                                              std::span<const Term> unknowns) {
  constexpr std::size_t most = 2000;
  const std::vector<Term> bound = variables_of(ctx, formula);
  const Scope scope(solver);
  solver.add(formula);
  std::vector<std::vector<Value>> solutions;
  for (Answer answer = solver.check(); answer != Answer::Unsat; answer = solver.check()) {
    const bool is_endless = std::ranges::any_of(unknowns, [&](Term unknown) {
      return ctx.sort(unknown).is_numeric() && !std::ranges::binary_search(bound, unknown);
    });
    if (answer == Answer::Unknown || is_endless || solutions.size() == most)
      throw Unsupported("a start or a step with more than " + std::to_string(most) +
                        " choices, in a decision diagram");
    std::vector<Term> sames;
    std::vector<Value>& values = solutions.emplace_back();
    for (const Term unknown : unknowns)
      sames.push_back(
          ctx.eq(unknown, ctx.constant(ctx.sort(unknown), values.emplace_back(solver.value(unknown)))));
    solver.add(ctx.negate(ctx.all(sames)));
  }
  return solutions;
}

std::vector<Term> order_of(Backend& backend, const TransitionSystem& system, MddOptions::Order order) {
  if (order == MddOptions::Order::Structure)
    return mdd::structural_order(backend.ctx(), system, backend.budget());
  std::vector<Term> declared;
  for (const Variable& variable : system.variables) declared.push_back(variable.term);
  return declared;
}

class MddEngine final : public Engine<TransitionSystem> {
 public:
  MddEngine(Backend& backend, TransitionSystem system, const MddOptions& options)
      : states_(backend, std::move(system), options) {}
  Result<TransitionSystem> check() override { return states_.check(); }

 private:
  ReachableStates states_;
};

}  // namespace

class ReachableStates::Implementation {
 public:
  Implementation(Backend& backend, TransitionSystem system, const MddOptions& options)
      : backend_(backend),
        strategy_(options.strategy),
        system_(std::move(system)),
        space_(
            backend.ctx(), system_, order_of(backend, system_, options.order), backend.budget(),
            [this](Term formula, std::span<const Term> unknowns) {
              if (!solver_) solver_ = backend_.make_solver();
              return all_solutions(backend_.ctx(), *solver_, formula, unknowns);
            },
            options.memory_bytes),
        start_(space_.initial()) {}

  const mdd::Set& reached() {
    if (reached_) return *reached_;
    Statistics& stats = backend_.stats();
    const Stopwatch stopwatch(stats.seconds["mdd.reachability"]);
    reached_ = strategy_ == MddOptions::Strategy::Saturation ? mdd::saturate(space_, start_)
                                                             : mdd::breadth_first(space_, start_);
    stats.counts["mdd.nodes"] = space_.forest().nodes_of(reached_->node()).size();
    stats.counts["mdd.collections"] = space_.forest().collections();
    return *reached_;
  }

  Result<TransitionSystem> check() {
    mdd::Set bad = space_.where(start_, system_.bad);
    if (bad.is_empty()) bad = space_.where(reached(), system_.bad);
    if (!bad.is_empty()) return Unsafe<Run>{mdd::find_run(space_, system_.variables, start_, bad)};
    return Safe<TransitionSystem::Invariant>{{mdd::formula_of(backend_.ctx(), space_, reached())}};
  }

  bool satisfies(const Temporal& formula) {
    return space_.forest()
        .subtract(start_.node(), mdd::satisfying(space_, reached(), formula).node())
        .is_empty();
  }

  Number count() { return space_.forest().count(reached().node()); }

 private:
  Backend& backend_;
  std::unique_ptr<Solver> solver_;
  MddOptions::Strategy strategy_;
  TransitionSystem system_;
  mdd::Space space_;
  mdd::Set start_;
  std::optional<mdd::Set> reached_;
};

ReachableStates::ReachableStates(Backend& backend, TransitionSystem system, const MddOptions& options)
    : self_(std::make_unique<Implementation>(backend, std::move(system), options)) {}
ReachableStates::~ReachableStates() = default;

Number ReachableStates::count() { return self_->count(); }
Result<TransitionSystem> ReachableStates::check() { return self_->check(); }
bool ReachableStates::satisfies(const Temporal& formula) { return self_->satisfies(formula); }

std::unique_ptr<Engine<TransitionSystem>> make_mdd_engine(Backend& backend, TransitionSystem system,
                                                          const MddOptions& options) {
  return std::make_unique<MddEngine>(backend, std::move(system), options);
}

}  // namespace hone
