// Jovanović and Dutertre, "Property-directed k-induction" (FMCAD 2016). Claims that hold up to some depth are
// pushed one deeper by k-induction. Where that fails, the start of the path is excluded by a lemma of PDR, or
// else the claim is weakened. A set of claims that all get through is k-inductive.
#include "hone/analysis/engines/pd_kind.h"

#include <deque>
#include <set>

#include "hone/analysis/engines/detail/decide.h"
#include "hone/analysis/engines/detail/pdr_search.h"
#include "hone/core/applications.h"
#include "hone/core/diagnostics.h"
#include "hone/core/passes/horn_passes.h"
#include "hone/solver/projection.h"

namespace hone {
namespace {

PredicateId only_predicate(const HornSystem& system) {
  std::set<PredicateId> used;
  for (const HornSystem::Clause& clause : system.clauses) {
    if (clause.head) used.insert(clause.head->predicate);
    if (!clause.body.empty()) used.insert(clause.body[0].predicate);
  }
  if (!is_linear(system)) throw Unsupported("non-linear clauses, for the engine pd-kind");
  if (used.size() > 1) throw Unsupported("a model with several loop heads, for the engine pd-kind");
  return used.empty() ? static_cast<PredicateId>(system.predicates.size()) : *used.begin();
}

class PdKindEngine final : public Engine<HornSystem> {
 public:
  PdKindEngine(Backend& backend, const HornSystem& system, PredicateId predicate, PdrOptions options)
      : backend_(backend),
        ctx_(backend.ctx()),
        system_(system),
        predicate_(predicate),
        options_(options),
        rules_(ctx_, system),
        search_(backend, rules_, options, detail::by_projection(backend, rules_)) {}

  Result<HornSystem> check() override {
    while (!rest_) {
      if (!paths_)
        begin_round();
      else if (!open_.empty())
        push(open_.front());
      else
        end_round();
    }
    Result<HornSystem> result = rest_->check();
    if (auto* safe = std::get_if<Safe<HornSystem::Invariant>>(&result))
      safe->proof.definitions[predicate_] = ctx_.all({safe->proof.definitions[predicate_], proved_});
    return result;
  }

 private:
  struct Claim {
    Term formula;
    Term danger;  ///< States that lead to an error, and that the formula excludes.
  };

  /// The constraint of a clause, with variables of its own, from one state of the path to the next.
  Term instance(const HornSystem::Clause& clause, std::size_t time) {
    TermMap<Term> copies;
    for (const Term variable : clause.variables)
      copies.emplace(variable, ctx_.variable(ctx_.name(variable), ctx_.sort(variable)));
    for (std::size_t i = 0; !clause.body.empty() && i < clause.body[0].arguments.size(); ++i)
      copies[clause.body[0].arguments[i]] = state(time).arguments[i];
    Substitution copy(ctx_, std::move(copies));
    std::vector<Term> parts{copy(clause.constraint)};
    for (std::size_t i = 0; clause.head && i < clause.head->arguments.size(); ++i)
      parts.push_back(ctx_.eq(state(time + 1).arguments[i], copy(clause.head->arguments[i])));
    return ctx_.all(parts);
  }

  Term instances(bool has_head, std::size_t time) {
    std::vector<Term> cases;
    for (const HornSystem::Clause& clause : system_.clauses) {
      if (clause.head.has_value() == has_head && (!has_head || !clause.body.empty()))
        cases.push_back(instance(clause, time));
    }
    return ctx_.any(cases);
  }

  const HornSystem::Application& state(std::size_t time) {
    while (states_.size() <= time) {
      HornSystem::Application& next = states_.emplace_back(HornSystem::Application{predicate_, {}});
      for (const Term parameter : rules_.parameters(predicate_))
        next.arguments.push_back(ctx_.variable(ctx_.name(parameter), ctx_.sort(parameter)));
    }
    return states_[time];
  }
  Term at(std::size_t time, Term formula) { return applied(ctx_, system_, state(time), formula); }

  /// Right after `Sat`: states like the first one of the model, from which the formulas can be met.
  detail::Cube start_of(Solver& solver, std::span<const Term> formulas) {
    Evaluator model = model_of(ctx_, solver);
    return detail::by_projection(backend_, rules_)(predicate_, state(0).arguments, formulas, model);
  }

  /// A formula that excludes the cube and holds up to the present depth, unless the cube can be reached.
  std::optional<Term> lemma_against(const detail::Cube& cube) {
    const std::optional<detail::Cube> wider = search_.exclude(predicate_, cube, depth_ + 1);
    return wider ? std::optional(ctx_.negate(ctx_.all(*wider))) : std::nullopt;
  }

  void assume(Term formula) {
    for (std::size_t time = 0; time < steps_.size(); ++time) paths_->add(at(time, formula));
  }

  /// False if an error can be reached.
  bool exclude_errors() {
    const std::unique_ptr<Solver> solver = backend_.make_solver();
    const Term error = instances(false, 0);
    solver->add(error);
    for (const Claim& claim : open_) solver->add(at(0, claim.formula));
    while (detail::is_satisfiable(*solver)) {
      const detail::Cube cube = start_of(*solver, {&error, 1});
      const std::optional<Term> lemma = lemma_against(cube);
      if (!lemma) return false;
      open_.push_back({*lemma, ctx_.all(cube)});
      solver->add(at(0, *lemma));
    }
    return true;
  }

  void begin_round() {
    constexpr std::size_t longest_path = 8;
    if (depth_ == 0 && !exclude_errors()) {
      leave_to_pdr(system_);
      return;
    }
    while (steps_.size() < std::min<std::size_t>(depth_ + 1, longest_path))
      steps_.push_back(instances(true, steps_.size()));
    paths_ = backend_.make_solver();
    paths_->add(ctx_.all(steps_));
    for (const Claim& claim : open_) assume(claim.formula);
    has_weakened_ = false;
  }

  std::optional<detail::Cube> start_of_path_to(Term end) {
    std::vector<Term> formulas = steps_;
    if (!detail::is_satisfiable(*paths_, {&formulas.emplace_back(at(steps_.size(), end)), 1}))
      return std::nullopt;
    return start_of(*paths_, formulas);
  }

  void push(Claim claim) {
    const std::optional<detail::Cube> breaking = start_of_path_to(ctx_.negate(claim.formula));
    const std::optional<detail::Cube> failing = breaking ? start_of_path_to(claim.danger) : std::nullopt;
    const std::optional<Term> lemma = breaking ? lemma_against(failing.value_or(*breaking)) : std::nullopt;
    if (failing && !lemma) {
      leave_to_pdr(system_);
      return;
    }
    open_.pop_front();
    if (!lemma) {
      has_weakened_ = has_weakened_ || breaking;
      pushed_.push_back({breaking ? ctx_.negate(claim.danger) : claim.formula, claim.danger});
      return;
    }
    assume(*lemma);
    if (failing) open_.push_back({*lemma, ctx_.all(*failing)});
    open_.push_back({failing ? claim.formula : ctx_.all({claim.formula, *lemma}), claim.danger});
  }

  void end_round() {
    open_ = std::exchange(pushed_, {});
    paths_.reset();
    backend_.stats().counts["pd-kind.depth"] = ++depth_;
    if (has_weakened_) return;
    // Clauses need an invariant that one step keeps. With the claims assumed, it is at most k steps away.
    std::vector<Term> claims;
    for (const Claim& claim : open_) claims.push_back(claim.formula);
    HornSystem strengthened = system_;
    for (HornSystem::Clause& clause : strengthened.clauses) {
      if (clause.head && !clause.body.empty())
        clause.constraint =
            ctx_.all({clause.constraint, applied(ctx_, system_, clause.body[0], ctx_.all(claims))});
    }
    strengthened.clauses.push_back(
        {state(0).arguments, {state(0)}, ctx_.negate(at(0, ctx_.all(claims))), std::nullopt});
    proved_ = ctx_.all(claims);
    leave_to_pdr(strengthened);
  }

  void leave_to_pdr(const HornSystem& system) {
    rest_system_ = system;
    rest_ = make_pdr_engine(backend_, rest_system_, options_);
  }

  Backend& backend_;
  Context& ctx_;
  HornSystem system_;
  PredicateId predicate_;
  PdrOptions options_;
  detail::Rules rules_;
  detail::PdrSearch search_;
  std::deque<HornSystem::Application> states_;
  std::vector<Term> steps_;
  std::unique_ptr<Solver> paths_;  // Those steps, from states that keep the claims.
  detail::Level depth_ = 0;        // The claims hold after so many steps.
  std::deque<Claim> open_;
  std::deque<Claim> pushed_;
  bool has_weakened_ = false;
  Term proved_;
  HornSystem rest_system_;
  std::unique_ptr<Engine<HornSystem>> rest_;
};

}  // namespace

std::unique_ptr<Engine<HornSystem>> make_pd_kind_engine(Backend& backend, const HornSystem& system,
                                                        PdrOptions options) {
  const PredicateId predicate = only_predicate(system);
  const auto needs_nothing = [](const HornSystem::Clause& clause) {
    return !clause.head && clause.body.empty();
  };
  if (predicate == system.predicates.size() || std::ranges::any_of(system.clauses, needs_nothing))
    return make_pdr_engine(backend, system, options);
  return std::make_unique<PdKindEngine>(backend, system, predicate, options);
}

}  // namespace hone
