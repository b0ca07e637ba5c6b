#include "hone/checkers/portfolio/vacuity.h"

#include "hone/checkers/options/settings.h"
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

Verdict find_run(Session& session, const Form& form) {
  return std::visit(
      Overloaded{[&](const Program& program) {
                   if (program.locations[program.initial].error) return Verdict::Unsafe;
                   return Verifier(session).check(form).verdict;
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
      form);
}

}  // namespace

std::optional<bool> is_vacuous(Session& session, Seconds time, absl::FunctionRef<Verdict()> search) {
  const Statistics of_the_proof = session.stats;
  Verdict verdict = Verdict::Unknown;
  try {
    const Budget::Narrowed share(session.budget,
                                 std::min(time, session.budget.remaining().value_or(Seconds::max()) / 4));
    verdict = search();
  } catch (const Interrupted&) {
    verdict = Verdict::Unknown;
  } catch (const Unsupported&) {
    verdict = Verdict::Unknown;
  }
  session.stats = of_the_proof;
  return verdict == Verdict::Unknown ? std::nullopt : std::optional(verdict == Verdict::Safe);
}

std::optional<bool> has_no_run(Session& session, const Form& form, const Source& source, ReadOptions read) {
  read.asks_for_any_run = true;
  return is_vacuous(session, Seconds(1), [&] {
    if (!std::holds_alternative<Program>(form)) return find_run(session, form);
    return find_run(session, read_model(session.ctx, source, read));
  });
}

}  // namespace hone::detail
