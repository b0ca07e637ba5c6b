#include "hone/checkers/portfolio/vacuity.h"

#include "hone/checkers/portfolio/routes.h"
#include "hone/checkers/portfolio/scheduler.h"
#include "hone/checkers/portfolio/searcher.h"
#include "hone/core/timed/replay.h"
#include "hone/solver/backends/backends.h"

namespace hone::detail {
namespace {

/// Most initial conditions only give variables their values, and starting a solver would double a small run.
bool holds_as_assignments(Context& ctx, Term formula) {
  Valuation values;
  for (const Term part : conjuncts(ctx, formula)) {
    if (ctx.is_variable(part)) values.emplace(part, Value::boolean(true));
    for (std::size_t side = 0; side < 2 && ctx.op(part) == Op::Eq; ++side) {
      const Term variable = ctx.argument(part, side);
      if (!ctx.is_variable(variable) || values.contains(variable)) continue;
      if (const auto value = Evaluator::with_zeros(ctx, values).try_evaluate(ctx.argument(part, 1 - side)))
        values.emplace(variable, *value);
      break;
    }
  }
  return Evaluator::with_zeros(ctx, values).try_evaluate(formula) == Value::boolean(true);
}

/// `Unsafe` if one of the formulas is satisfiable.
Verdict find_start(Session& session, std::span<const Term> formulas) {
  if (std::ranges::any_of(formulas, [&](Term formula) { return holds_as_assignments(session.ctx, formula); }))
    return Verdict::Unsafe;
  const std::unique_ptr<Backend> backend = make_backend(Settings().solver, session);
  const Answer answer = backend->make_solver()->check({session.ctx.any(formulas)});
  if (answer == Answer::Unknown) return Verdict::Unknown;
  return answer == Answer::Sat ? Verdict::Unsafe : Verdict::Safe;
}

Verdict find_run(Session& session, const SharedQuery& any_run) {
  return std::visit(
      Overloaded{[&](const Program& program) {
                   if (program.locations[program.initial].error) return Verdict::Unsafe;
                   return Searcher(session, is_huge(program) ? Options{{"engine", "simulate"}} : Options())
                       .search(any_run)
                       .verdict;
                 },
                 [&](const ConcurrentProgram& /*program*/) {
                   return Searcher(session, Options()).search(any_run).verdict;
                 },
                 [&](const TransitionSystem& system) {
                   return find_start(session, std::array{session.ctx.all({system.init, system.constraint})});
                 },
                 [&](const HornSystem& system) {
                   std::vector<Term> facts;
                   for (const HornSystem::Clause& clause : system.clauses) {
                     if (clause.body.empty() && clause.head) facts.push_back(clause.constraint);
                   }
                   // Without a predicate, the queries speak of no state, and are all that there is to prove.
                   return system.predicates.empty() ? Verdict::Unsafe : find_start(session, facts);
                 },
                 [&](const TimedNetwork& network) {
                   return process_that_cannot_start(session.ctx, network) ? Verdict::Safe : Verdict::Unsafe;
                 }},
      any_run->form(0));
}

std::optional<bool> is_vacuous(Session& session, const Query& query) try {
  const SharedQuery any_run = query.any_run();
  const Verdict verdict = any_run ? find_run(session, any_run) : Verdict::Unsafe;
  return verdict == Verdict::Unknown ? std::nullopt : std::optional(verdict == Verdict::Safe);
} catch (const Interrupted&) {
  return std::nullopt;
} catch (const Unsupported&) {
  return std::nullopt;
}

}  // namespace

void note_vacuity(Session& session, const Query& query, std::span<PropertyReport> reports, Seconds spent) {
  const auto is_proved = [](const PropertyReport& each) { return each.report.verdict == Verdict::Safe; };
  if (std::ranges::none_of(reports, is_proved)) return;
  std::optional<bool> vacuous = false;
  if (deciding(reports).report.verdict != Verdict::Unsafe) {
    const Statistics of_the_proof = session.stats;
    const Budget::Narrowed share(session.budget, part_of(session.budget, 0.25));
    const Budget::Narrowed limit(session.budget, std::max(spent, Seconds(2)));
    vacuous = is_vacuous(session, query);
    // Engines hold references into the maps, so their entries have to stay.
    for (auto& [name, count] : session.stats.counts) count = 0;
    for (auto& [name, seconds] : session.stats.seconds) seconds = 0;
    session.stats.add(of_the_proof);
  }
  for (PropertyReport& each : reports) {
    if (is_proved(each)) each.vacuous = vacuous;
  }
}

}  // namespace hone::detail
