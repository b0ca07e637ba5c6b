#include "hone/checkers/portfolio/carry_over.h"

#include "hone/checkers/portfolio/properties.h"
#include "hone/core/passes/blocks.h"
#include "hone/solver/backends/backends.h"

namespace hone::detail {
namespace {

using Status = Certification::Status;
using Guesses = std::map<LocationId, std::vector<Term>>;

/// Drops the guesses that some step breaks, until the rest are inductive together.
void keep_inductive(Session& session, const Program& blocks, Guesses& guesses) {
  Context& ctx = session.ctx;
  const auto backend = make_backend(backend_names()[0], session);
  const auto solver = backend->make_solver();
  for (bool dropped = true; std::exchange(dropped, false);) {
    for (const Program::Edge& edge : blocks.edges) {
      if (!guesses.contains(edge.target)) continue;
      const Relation& step = relation_of(edge);
      Substitution after = step.after(ctx);
      const Scope scope(*solver);
      solver->add(step.guard());
      if (guesses.contains(edge.source)) solver->add(ctx.all(guesses.at(edge.source)));
      dropped = std::erase_if(guesses.at(edge.target),
                              [&](Term guess) {
                                return solver->check({ctx.negate(after(guess))}) != Answer::Unsat;
                              }) > 0 ||
                dropped;
    }
  }
}

/// The stored invariants where they stood, and then whichever of their parts hold at each loop.
Certification try_invariants(Searcher& searcher, const Form& form, const OutdatedEvidence& stored,
                             const std::vector<Term>& invariants) {
  Session& session = searcher.session();
  Context& ctx = session.ctx;
  const auto [blocks, lift] = to_blocks(ctx, std::get<Program>(form), Encoding::LargeBlock, session.budget);
  Guesses guesses;
  for (const Program::Edge& edge : blocks.edges) {
    if (edge.source != blocks.initial) guesses.try_emplace(edge.source, conjuncts(ctx, ctx.all(invariants)));
  }
  const auto judge = [&](const Program::Invariant& proof) {
    return searcher.solvers().certify(form, lift.invariant(proof, nullptr), searcher.options().settings());
  };
  const bool fits = stored.has_all_invariants && invariants.size() == guesses.size();
  Program::Invariant proof{.induction = stored.induction};
  if (fits) {
    for (const auto& [head, parts] : guesses) proof.at.emplace(head, invariants[proof.at.size()]);
    if (Certification outcome = judge(proof); outcome.status == Status::Accepted) return outcome;
  }
  keep_inductive(session, blocks, guesses);
  for (const auto& [head, parts] : guesses) proof.at[head] = ctx.all(parts);
  Certification outcome = judge(proof);
  // Elsewhere a proof that was right may lack what this lowering needs.
  if (outcome.status == Status::Rejected && !(fits && stored.has_same_variables))
    outcome.status = Status::Undecided;
  return outcome;
}

}  // namespace

Certification carry_over(Searcher& searcher, const Query& query, const OutdatedEvidence& stored) {
  if (stored.invariants) {
    Certification outcome = try_invariants(searcher, query.form(0), stored, *stored.invariants);
    if (outcome.status != Status::Undecided) return outcome;
  }
  Searcher for_one_verdict(searcher.session(), Options(searcher.options()).set("stop-on-fail"));
  const Report report =
      deciding(check_properties(for_one_verdict, Problem(stored.to_search)).properties).report;
  if (report.verdict == Verdict::Unknown || !report.certified)
    return {Status::Undecided,
            "the evidence is for an older lowering, and could not be carried over: " + report.reason};
  if (stored.is_proof == (report.verdict == Verdict::Safe)) return {Status::Accepted, report.certified_by};
  return {Status::Rejected,
          stored.is_proof ? "the program has a run that fails" : "no run with these inputs fails"};
}

}  // namespace hone::detail
