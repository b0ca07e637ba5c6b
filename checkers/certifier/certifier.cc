#include "hone/checkers/certifier/certifier.h"

#include <algorithm>
#include <deque>

#include <absl/strings/str_join.h>

#include "hone/checkers/certifier/detail/decision.h"
#include "hone/checkers/certifier/detail/declared_constants.h"
#include "hone/checkers/certifier/detail/explored_states.h"
#include "hone/checkers/certifier/detail/obligations.h"
#include "hone/checkers/certifier/detail/stubborn_check.h"
#include "hone/checkers/certifier/detail/thread_checks.h"
#include "hone/checkers/certifier/detail/unwinding_check.h"
#include "hone/checkers/certifier/detail/zones.h"
#include "hone/checkers/certifier/diagram_checker.h"
#include "hone/core/interpreter.h"
#include "hone/core/liveness.h"
#include "hone/core/rank_monitor.h"
#include "hone/core/round.h"
#include "hone/core/threads/modular_clauses.h"
#include "hone/core/threads/replay.h"
#include "hone/core/timed/replay.h"
#include "hone/core/timed/symbolic_network.h"
#include "hone/solver/all_solutions.h"

namespace hone {
namespace {

using detail::Obligation;
using Status = Certification::Status;

/// Takes the obligations that the back end proves out of `open`. Returns one that it refutes.
std::optional<Obligation> discharge(Backend& backend, std::vector<Obligation>& open) {
  const auto solver = backend.make_solver();
  for (std::size_t i = open.size(); i-- > 0;) {
    const Answer answer = detail::can_happen(backend, *solver, open[i].violation);
    if (answer == Answer::Sat) return open[i];
    if (answer == Answer::Unsat) open.erase(open.begin() + static_cast<std::ptrdiff_t>(i));
  }
  return std::nullopt;
}

/// The back ends take turns, which grow longer, since either may be the only one that can do it in time.
Certification prove(Budget& budget, std::vector<Obligation> open, std::span<Backend* const> backends) {
  std::erase_if(open, [](const Obligation& obligation) { return obligation.violation.is_false(); });
  if (open.empty()) return {Status::Accepted, "inspection"};
  std::ranges::reverse(open);
  std::vector<std::string> provers;
  std::deque<Backend*> waiting(backends.begin(), backends.end());
  for (Seconds turn(0.3); !waiting.empty(); turn *= 1.7) {
    Backend& backend = *waiting.front();
    waiting.pop_front();
    const std::size_t before = open.size();
    std::optional<Obligation> refuted;
    if (!budget.within(waiting.empty() ? Seconds::max() : turn, [&] { refuted = discharge(backend, open); }))
      waiting.push_back(&backend);
    if (refuted) return {Status::Rejected, refuted->failure};
    if (open.size() < before && std::ranges::count(provers, backend.name()) == 0)
      provers.emplace_back(backend.name());
    if (open.empty()) return {Status::Accepted, absl::StrJoin(provers, " and ")};
  }
  return {Status::Undecided, "no solver can tell whether " + open.back().failure};
}

Certification outcome(const Fault& fault, const char* checker) {
  return fault ? Certification{Status::Rejected, *fault} : Certification{Status::Accepted, checker};
}

template <class Model>
Certification by_solvers(Session& session, const Model& model, const typename Model::Invariant& claim,
                         std::span<Backend* const> backends) {
  return prove(session.budget, detail::obligations(session.ctx, model, claim, session.budget), backends);
}

/// A solution may choose other values than the derivation has, so one that needs those decides nothing.
Certification for_all_constants(Session& session, const HornSystem& system,
                                const HornSystem::Counterexample& derivation,
                                std::span<Backend* const> backends) {
  const std::vector<Obligation> open = detail::independence(session.ctx, system, derivation, session.budget);
  if (open.empty()) return {Status::Accepted, "the interpreter"};
  for (const Obligation& one : open) {
    const Certification proof = prove(session.budget, {one}, backends);
    if (proof.status == Status::Accepted) return {Status::Accepted, "the interpreter and " + proof.detail};
  }
  throw Unsupported(open[0].failure);
}

/// The lasso has been replayed, and its loop starts in the recurrent set.
Certification for_ever(Session& session, const Program& program, const Run& lasso,
                       std::span<Backend* const> backends) {
  Context& ctx = session.ctx;
  const Term set = lasso.recurrent_set.value();
  const Relation round = round_of(ctx, program, lasso).with_same_choices(ctx);
  Certification proof =
      prove(session.budget,
            {{ctx.all({set, ctx.negate(round.guard())}),
              "the loop cannot be taken from some state of its recurrent set"},
             {ctx.all({set, ctx.negate(round.after(ctx)(set))}), "the loop leaves its recurrent set"}},
            backends);
  if (proof.status == Status::Accepted) proof.detail = "the interpreter and " + proof.detail;
  return proof;
}

template <class Model>
Model ranked(Context& ctx, const Model& model, const std::optional<Ranking>& ranking) try {
  return with_ranks(ctx, model, ranking.value_or(Ranking()));
} catch (const std::invalid_argument& fault) {
  throw detail::MalformedInvariant(fault.what());
}

Certification judge_program(Session& session, const Program& program, const Program::Invariant& claim,
                            std::span<Backend* const> backends) {
  if (claim.unwinding)
    return outcome(detail::check_unwinding(session.ctx, program, *claim.unwinding, session.budget),
                   "the proof checker");
  return by_solvers(session,
                    claim.ranking ? ranked(session.ctx, program, claim.ranking)
                                  : count_acceptances(program, claim.acceptances),
                    claim, backends);
}

Certification judge_system(Session& session, const TransitionSystem& system,
                           const TransitionSystem::Invariant& claim, std::span<Backend* const> backends) {
  if (claim.stubborn_steps)
    return outcome(detail::check_stubborn_steps(session.ctx, system, *claim.stubborn_steps, session.budget),
                   "the state checker");
  try {
    if (const auto diagram =
            claim.induction.is_plain() && !claim.formula.is_false()
                ? detail::DiagramChecker::of(session.ctx, system, claim.formula, session.budget)
                : nullptr)
      return outcome(
          diagram->excludes(system.bad) ? diagram->fault() : "the invariant does not imply the property",
          "the diagram checker");
  } catch (const Unsupported&) {
    // Its steps have too many choices to try.
    return by_solvers(session, system, claim, backends);
  }
  return by_solvers(session, system, claim, backends);
}

Certification judge_system(Session& session, const TransitionSystem& system,
                           const TransitionSystem::Labelling& claim, std::span<Backend* const> backends) {
  const Temporal& ctl = system.ctl.value();
  if (const auto diagram =
          detail::DiagramChecker::of(session.ctx, system, claim.invariant, session.budget,
                                     backends.empty() ? nullptr : all_solutions_by(*backends.back()))) {
    Fault fault = diagram->fault();
    if (!fault && diagram->satisfies(ctl) != claim.holds) fault = "the formula has the other answer";
    return outcome(fault, "the diagram checker");
  }
  TransitionSystem watched = system;
  watched.bad = detail::against_constants(session.ctx, ctl, claim);
  const Fault fault = detail::check_explored_states(session.ctx, system, ctl, claim, session.budget);
  if (fault || claim.constants.empty()) return outcome(fault, "the state checker");
  Certification proof = by_solvers(session, watched, {claim.invariant}, backends);
  if (proof.status == Status::Accepted) proof.detail = "the state checker and " + proof.detail;
  return proof;
}

Certification judge_zones(Session& session, const TimedNetwork& network, const TimedNetwork::Invariant& claim,
                          std::span<Backend* const> backends) {
  Certification symmetry = prove(
      session.budget, detail::symmetry_obligations(session.ctx, network, claim, session.budget), backends);
  if (symmetry.status != Status::Accepted) return symmetry;
  const std::string checkers =
      claim.swaps.empty() ? "the zone checker" : "the zone checker and " + symmetry.detail;
  return outcome(detail::check_zones(session.ctx, network, claim, session.budget), checkers.c_str());
}

template <class Model, class Claim>
Certification judge(Session& session, const Model& model, const Claim& claim,
                    std::span<Backend* const> backends);

Certification judge_threads(Session& session, const ConcurrentProgram& program,
                            const ConcurrentProgram::Invariant& claim, std::span<Backend* const> backends) {
  if (const auto* bounded = std::get_if<ConcurrentProgram::Bounded>(&claim.proof))
    return outcome(detail::check_bounded(session.ctx, program, *bounded, session.budget),
                   "the proof checker");
  if (const auto* modular = std::get_if<ConcurrentProgram::Modular>(&claim.proof)) {
    const HornSystem clauses = threads::modular_clauses(session.ctx, program, session.budget);
    const std::optional<HornSystem::Invariant> solution =
        threads::as_solution(session.ctx, clauses, *modular);
    return solution ? by_solvers(session, clauses, *solution, backends)
                    : Certification{Status::Rejected, "the definitions are not those of the threads"};
  }
  const auto& proof = std::get<ConcurrentProgram::Interleavings>(claim.proof);
  const threads::Interleaving all = threads::interleave(session.ctx, program, proof, session.budget);
  if (const Fault fault = detail::check_reduction(
          session.ctx, threads::ignoring(session.ctx, program, proof.ignored), all, session.budget))
    return {Status::Rejected, *fault};
  return judge(session, all.program, proof.invariant, backends);
}

template <class Model>
Certification judge_counterexample(Session& session, const Model& model,
                                   const typename Model::Counterexample& claim,
                                   std::span<Backend* const> backends) {
  constexpr std::size_t steps_between_polls = 64;
  const Fault fault = replay(session.ctx, model, claim, [&](std::size_t step, const auto& /*values*/) {
    if (step % steps_between_polls == 0) session.budget.poll();
  });
  if constexpr (std::same_as<Model, HornSystem>) {
    if (!fault) return for_all_constants(session, model, claim, backends);
  }
  if constexpr (std::same_as<Model, Program>) {
    if (!fault && claim.loop_from && claim.recurrent_set) return for_ever(session, model, claim, backends);
  }
  return outcome(fault, "the interpreter");
}

template <class Model, class Claim>
Certification judge(Session& session, const Model& model, const Claim& claim,
                    std::span<Backend* const> backends) {
  constexpr bool timed = std::same_as<Model, TimedNetwork>;
  if constexpr (timed && std::same_as<Claim, TimedNetwork::Invariant>) {
    return judge_zones(session, model, claim, backends);
  } else if constexpr (timed && std::same_as<Claim, TransitionSystem::Invariant>) {
    return by_solvers(session, detail::SymbolicNetwork(session.ctx, model, session.budget).system(), claim,
                      backends);
  } else if constexpr (std::same_as<Model, Program> && std::same_as<Claim, Program::Invariant>) {
    return judge_program(session, model, claim, backends);
  } else if constexpr (std::same_as<Model, HornSystem> && std::same_as<Claim, HornSystem::Invariant>) {
    return claim.ranking || has_accepting_clauses(model)
               ? by_solvers(session, ranked(session.ctx, model, claim.ranking), claim, backends)
               : by_solvers(session, model, claim, backends);
  } else if constexpr (std::same_as<Model, TransitionSystem> &&
                       (std::same_as<Claim, TransitionSystem::Invariant> ||
                        std::same_as<Claim, TransitionSystem::Labelling>)) {
    return judge_system(session, model, claim, backends);
  } else if constexpr (std::same_as<Model, ConcurrentProgram> &&
                       std::same_as<Claim, ConcurrentProgram::Invariant>) {
    return judge_threads(session, model, claim, backends);
  } else if constexpr (std::same_as<Claim, typename Model::Invariant>) {
    return by_solvers(session, model, claim, backends);
  } else if constexpr (std::same_as<Claim, typename Model::Counterexample>) {
    return judge_counterexample(session, model, claim, backends);
  } else {
    return {Status::Rejected, "the evidence is for another kind of model"};
  }
}

}  // namespace

Certification certify(Session& session, const Form& form, const Evidence& evidence,
                      std::span<Backend* const> backends) {
  const Stopwatch stopwatch(session.stats.seconds["certification"]);
  const auto* system = std::get_if<TransitionSystem>(&form);
  if ((system != nullptr && system->ctl) != std::holds_alternative<TransitionSystem::Labelling>(evidence))
    return {Status::Rejected, "the evidence is for another kind of property"};
  try {
    return std::visit(
        [&](const auto& model, const auto& claim) { return judge(session, model, claim, backends); }, form,
        evidence);
  } catch (const detail::MalformedInvariant& malformed) {
    return {Status::Rejected, malformed.what()};
  } catch (const Unsupported& unsupported) {
    return {Status::Undecided, unsupported.what()};
  }
}

}  // namespace hone
