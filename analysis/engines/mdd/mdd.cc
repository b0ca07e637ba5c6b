#include "hone/analysis/engines/mdd/mdd.h"

#include "hone/analysis/engines/mdd/detail/parts.h"
#include "hone/core/mdd/diagram_formula.h"
#include "hone/core/mdd/sum_of_levels.h"
#include "hone/solver/all_solutions.h"

namespace hone {
namespace {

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
        space_(backend.ctx(), system_, order_of(backend, system_, options.order), backend.budget(),
               all_solutions_by(backend), options.memory_bytes),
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

  Term invariant() {
    if (!invariant_) invariant_ = mdd::formula_of(backend_.ctx(), space_, reached());
    return *invariant_;
  }

  std::optional<Run> run_to(Term goal) {
    mdd::Set found = space_.where(start_, goal);
    if (found.is_empty()) found = space_.where(reached(), goal);
    if (found.is_empty()) return std::nullopt;
    return mdd::find_run(space_, system_.variables, start_, found);
  }

  Result<TransitionSystem> check() {
    if (std::optional<Run> run = run_to(system_.bad)) return Unsafe<Run>{std::move(*run)};
    return Safe<TransitionSystem::Invariant>{{invariant()}};
  }

  std::optional<Number> greatest(Term term) {
    const LinearSum sum = LinearSum::of(backend_.ctx(), term);
    if (!mdd::SumOfLevels::suits(backend_.ctx(), sum) || reached().is_empty()) return std::nullopt;
    return mdd::SumOfLevels(space_, sum).greatest(reached());
  }

  Number count() { return space_.forest().count(reached().node()); }

 private:
  Backend& backend_;

  MddOptions::Strategy strategy_;
  TransitionSystem system_;
  mdd::Space space_;
  mdd::Set start_;
  std::optional<mdd::Set> reached_;
  std::optional<Term> invariant_;
};

ReachableStates::ReachableStates(Backend& backend, TransitionSystem system, const MddOptions& options)
    : self_(std::make_unique<Implementation>(backend, std::move(system), options)) {}
ReachableStates::~ReachableStates() = default;

Number ReachableStates::count() { return self_->count(); }
Result<TransitionSystem> ReachableStates::check() { return self_->check(); }
Term ReachableStates::invariant() { return self_->invariant(); }
std::optional<Run> ReachableStates::run_to(Term goal) { return self_->run_to(goal); }
std::optional<Number> ReachableStates::greatest(Term term) { return self_->greatest(term); }

std::unique_ptr<Engine<TransitionSystem>> make_mdd_engine(Backend& backend, TransitionSystem system,
                                                          const MddOptions& options) {
  return std::make_unique<MddEngine>(backend, std::move(system), options);
}

}  // namespace hone
