// CEGAR whose precision is a ranking. The abstractor asks a safety engine whether the ranks always fall, so
// that engine finds their supporting invariants. A run in which they do not is a lasso, which the refiner
// either shows to go on for ever, or ranks.

#include "hone/analysis/cegar.h"
#include "hone/analysis/engines/simulation.h"
#include "hone/analysis/liveness/rank_search.h"
#include "hone/analysis/liveness/recurrent_set.h"
#include "hone/checkers/portfolio/attempt.h"
#include "hone/core/expansion.h"
#include "hone/core/rank_monitor.h"

namespace hone::detail {
namespace {

using RankedDerivation = HornSystem::Counterexample;

struct RankCheck {
  Form monitored;
  Proposal proposal = {};
};

template <class Model>
class RankAbstractor {
 public:
  using Proof = RankCheck;
  using Prec = Ranking;
  struct Cut {};

  RankAbstractor(const Model& model, EngineContext context) : model_(model), context_(std::move(context)) {}

  bool explore(const Ranking& ranking) {
    if (!check_)
      check_ = std::make_shared<RankCheck>(RankCheck{with_ranks(context_.backend.ctx(), model_, ranking)});
    if (!has_proposal_) check_->proposal = propose();
    has_proposal_ = true;
    return check_->proposal.verdict == Verdict::Safe;
  }

  std::shared_ptr<const Proof> proof() const { return check_; }

  void prune(const Cut& /*cut*/) {
    attempt_.reset();
    routes_.reset();
    check_ = nullptr;
    has_proposal_ = false;
  }

 private:
  Proposal propose() {
    if (!routes_) {
      if (std::optional<Run> run = simulate())
        return {Verdict::Unsafe, "", [run](const Interpolate& /*interpolate*/) { return Evidence(*run); }};
      routes_.emplace(check_->monitored, context_.backend);
    }
    if (!attempt_) attempt_ = make_attempt(check_->monitored, *routes_, context_);
    return attempt_->run();
  }

  /// Most wrong rankings fail in almost any run, which spares the passes and the solver.
  std::optional<Run> simulate() {
    constexpr std::size_t most_steps = 20'000;
    const auto* program = std::get_if<Program>(&check_->monitored);
    if (program == nullptr) return std::nullopt;
    const Seconds patience(0.01 + 1e-5 * static_cast<double>(program->edges.size()));
    Session& session = context_.backend.session();
    Result<Program> result = Unknown();
    const auto engine = make_simulation_engine(
        session, *program, {context_.options.settings().cegar.seed + seed_++, most_steps, false});
    session.budget.within(patience, [&] { result = engine->check(); });
    auto* found = std::get_if<Unsafe<Run>>(&result);
    return found != nullptr ? std::optional(std::move(found->counterexample)) : std::nullopt;
  }

  const Model& model_;
  EngineContext context_;
  std::shared_ptr<RankCheck> check_;
  std::optional<Routes> routes_;
  std::optional<Attempt> attempt_;
  bool has_proposal_ = false;
  std::uint64_t seed_ = 0;
};

/// A counterexample to a ranking, without the steps and the values of the monitor.
struct RankFailure {
  Evidence counterexample;
  std::optional<std::size_t> point = {};  ///< None if the model itself fails.
  std::optional<Round> round = {};
};

Run unrepeated(Run run) {
  constexpr std::size_t most_steps = 100'000;
  if (expanded_count(run.steps.size(), run.repetitions) > most_steps)
    throw Unsupported("a rank that fails only after a very long run");
  Run plain{run.initial, {}};
  expand(
      run.steps.size(), run.repetitions, [&](std::size_t i) { return std::span(run.steps[i].choices); },
      [&](const ExpandedStep& step) {
        plain.steps.push_back({run.steps[step.written].edge, {step.values.begin(), step.values.end()}});
        return Fault();
      });
  return plain;
}

RankFailure failure_in(Context& ctx, const Program& program, const Program& monitored, const Ranking& ranking,
                       const Run& found) {
  const Run whole = unrepeated(found);
  const std::size_t last = whole.steps.back().edge;
  const std::size_t own = program.edges.size();
  const auto point =
      last >= own && last + 1 < monitored.edges.size() ? std::optional((last - own) / 2) : std::nullopt;
  Run run{whole.initial, {}};
  run.initial.resize(program.variables.size());
  replay(ctx, monitored, whole, [&](std::size_t done, const Valuation& state) {
    if (done == whole.steps.size()) return;
    if (whole.steps[done].edge < own) run.steps.push_back(whole.steps[done]);
    if (!point || whole.steps[done].edge + 1 != last) return;
    const Ranking::Point& visited = ranking.points[*point];
    if (!visited.is_disjunctive || !state.at(visited.has_saved).is_true()) run.loop_from = run.steps.size();
  });
  return {run, point, point ? std::optional(round_of(ctx, program, run)) : std::nullopt};
}

RankFailure failure_in(Context& ctx, const HornSystem& system, const HornSystem& monitored,
                       const Ranking& ranking, const RankedDerivation& found) {
  if (!found.repetitions.empty())
    throw Unsupported("a derivation with repetitions, beside accepting clauses");
  RankedDerivation plain = found;
  const bool is_own = found.steps.back().clause < system.clauses.size();
  for (std::uint32_t id = 0, query = system.clauses.size(); id < system.clauses.size(); ++id) {
    if (system.clauses[id].is_accepting() && query++ == found.steps.back().clause)
      plain.steps.back().clause = id;
  }
  for (auto& step : plain.steps) step.values.resize(system.clauses[step.clause].variables.size());
  if (is_own) return {plain};

  const PredicateId at = system.clauses[plain.steps.back().clause].head.value().predicate;
  const auto point = std::ranges::find(ranking.points, at, &Ranking::Point::at);
  std::vector<std::vector<Value>> facts;
  replay(ctx, monitored, found, [&](std::size_t /*step*/, std::span<const Value> arguments) {
    facts.emplace_back(arguments.begin(), arguments.end());
  });
  const auto has_saved = [&](std::size_t step) {
    const auto& parameters =
        monitored.predicates[monitored.clauses[found.steps[step].clause].head.value().predicate].parameters;
    return facts.at(step)[std::ranges::find(parameters, point->has_saved) - parameters.begin()].is_true();
  };
  const auto saves = [&](std::size_t step) {
    const HornSystem::Clause& clause = system.clauses[plain.steps[step].clause];
    return clause.is_accepting() && clause.head.value().predicate == at &&
           (!point->is_disjunctive || !has_saved(plain.steps[step].premises[0]));
  };
  std::vector<RankedDerivation::Step> chain;
  std::size_t step = plain.steps.size() - 1;
  do {
    step = chain.emplace_back(plain.steps[step]).premises.at(0);
  } while (!saves(step));
  std::ranges::reverse(chain);
  return {plain, point - ranking.points.begin(), round_of(ctx, system, facts.at(step), chain)};
}

template <class Model>
class RankRefiner {
 public:
  using Counterexample = Evidence;
  using Outcome = Refinement<RankAbstractor<Model>, Evidence>;

  RankRefiner(const Model& model, Backend& backend) : model_(model), backend_(backend), search_(backend) {}

  Outcome refine(const RankCheck& check, const Ranking& ranking) {
    if (check.proposal.verdict != Verdict::Unsafe) return Unknown{check.proposal.reason};
    auto [found, point, round] =
        failure_in(backend_.ctx(), model_, std::get<Model>(check.monitored), ranking,
                   std::get<typename Model::Counterexample>(check.proposal.evidence(nullptr)));
    if (!point || !round) return Unsafe<Evidence>{std::move(found)};
    if constexpr (std::same_as<Model, Program>) {
      Run* lasso = &std::get<Run>(found);
      if (!replay(backend_.ctx(), model_, *lasso)) return Unsafe<Evidence>{std::move(found)};
      lasso->recurrent_set = find_recurrent_set(backend_, *round);
      if (lasso->recurrent_set) return Unsafe<Evidence>{std::move(found)};
    }
    std::optional<Ranking::Point> better = search_.refine(ranking.points[*point], std::move(*round));
    if (!better) return Unknown{"no progress: a loop has neither a linear rank nor a recurrent set"};
    Refined<RankAbstractor<Model>> refined{ranking, {}};
    refined.precision.points[*point] = std::move(*better);
    ++backend_.stats().counts["ranks.refined"];
    return refined;
  }

 private:
  const Model& model_;
  Backend& backend_;
  RankSearch search_;
};

template <class Model>
Attempt rank(const Model& model, const EngineContext& context) {
  struct State {
    RankAbstractor<Model> abstractor;
    RankRefiner<Model> refiner;
    Ranking ranking;

    State(const Model& model, const EngineContext& context)
        : abstractor(model, context),
          refiner(model, context.refinement_backend),
          ranking(unranked(context.backend.ctx(), model)) {}
  };
  const auto run = [state = std::make_shared<State>(model, context),
                    &session = context.backend.session()]() -> Proposal {
    auto result = cegar(state->abstractor, state->refiner, state->ranking, session);
    if (const auto* unknown = std::get_if<Unknown>(&result)) return {Verdict::Unknown, unknown->reason};
    if (const auto* unsafe = std::get_if<Unsafe<Evidence>>(&result))
      return {Verdict::Unsafe, "",
              [found = unsafe->counterexample](const Interpolate& /*interpolate*/) { return found; }};
    return {Verdict::Safe, "", [state](const Interpolate& interpolate) -> Evidence {
              auto proof = std::get<typename Model::Invariant>(
                  state->abstractor.proof()->proposal.evidence(interpolate));
              proof.ranking = state->ranking;
              return proof;
            }};
  };
  return {run, [] { return std::string(); }};
}

}  // namespace

Attempt make_ranking_attempt(const Form& form, const EngineContext& context) {
  const auto* program = std::get_if<Program>(&form);
  return program != nullptr ? rank(*program, context) : rank(std::get<HornSystem>(form), context);
}

}  // namespace hone::detail
