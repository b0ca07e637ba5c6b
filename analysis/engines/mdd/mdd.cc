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

  bool starts_in(Term goal) { return !space_.where(start_, goal).is_empty(); }

  std::optional<Run> run_to(Term goal) {
    mdd::Set found = space_.where(start_, goal);
    if (found.is_empty()) found = space_.where(reached(), goal);
    if (found.is_empty()) return std::nullopt;
    return mdd::find_run(space_, system_.variables, start_, found);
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

/// No measure foretells which order is best, and a model's own is often good. So that one gets a third of the
/// time, once the structural one has had a start.
class ReachableStates::Contest {
 public:
  Contest(Backend& backend, TransitionSystem system, const MddOptions& options)
      : backend_(backend),
        system_(std::move(system)),
        options_(options),
        first_(std::make_unique<Implementation>(backend, system_, options)),
        is_decided_(options.order == MddOptions::Order::Declared) {}

  Term bad() const { return system_.bad; }
  Implementation& first() { return *first_; }

  Implementation& winner() {
    constexpr double head_start = 0.1;
    while (!is_decided_) {
      const bool is_second = spent_[0] > head_start + (2 * spent_[1]);
      double& spent = spent_.at(is_second ? 1 : 0);
      const Stopwatch stopwatch(spent);
      if (is_second && !second_)
        second_ = std::make_unique<Implementation>(
            backend_, system_,
            MddOptions{options_.strategy, MddOptions::Order::Declared, options_.memory_bytes});
      is_decided_ = backend_.budget().within(Seconds(std::max(head_start, spent / 2)),
                                             [&] { (is_second ? second_ : first_)->reached(); });
      if (is_decided_ && is_second) std::swap(first_, second_);
    }
    second_.reset();
    return *first_;
  }

 private:
  Backend& backend_;
  TransitionSystem system_;
  MddOptions options_;
  std::unique_ptr<Implementation> first_;
  std::unique_ptr<Implementation> second_;
  std::array<double, 2> spent_{};
  bool is_decided_;
};

ReachableStates::ReachableStates(Backend& backend, TransitionSystem system, const MddOptions& options)
    : contest_(std::make_unique<Contest>(backend, std::move(system), options)) {}
ReachableStates::~ReachableStates() = default;

Number ReachableStates::count() { return contest_->winner().count(); }
Term ReachableStates::invariant() { return contest_->winner().invariant(); }
std::optional<Number> ReachableStates::greatest(Term term) { return contest_->winner().greatest(term); }

std::optional<Run> ReachableStates::run_to(Term goal) {
  return (contest_->first().starts_in(goal) ? contest_->first() : contest_->winner()).run_to(goal);
}

Result<TransitionSystem> ReachableStates::check() {
  if (std::optional<Run> run = run_to(contest_->bad())) return Unsafe<Run>{std::move(*run)};
  return Safe<TransitionSystem::Invariant>{{invariant()}};
}

std::unique_ptr<Engine<TransitionSystem>> make_mdd_engine(Backend& backend, TransitionSystem system,
                                                          const MddOptions& options) {
  return std::make_unique<MddEngine>(backend, std::move(system), options);
}

}  // namespace hone
