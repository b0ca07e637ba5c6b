#include "hone/checkers/portfolio/c_carry_over.h"

#include "hone/checkers/portfolio/c_contest.h"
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
Certification try_invariants(Session& session, const c::Model& model, const c::SourceEvidence& stored,
                             const Options& options) {
  Context& ctx = session.ctx;
  const auto [blocks, lift] = to_blocks(ctx, model.program(), Encoding::LargeBlock, session.budget);
  Guesses guesses;
  for (const Program::Edge& edge : blocks.edges) {
    if (edge.source != blocks.initial)
      guesses.try_emplace(edge.source, conjuncts(ctx, ctx.all(stored.invariants)));
  }
  const auto judge = [&](const Program::Invariant& proof) {
    return Verifier(session, options).validate(model.program(), lift.invariant(proof, nullptr));
  };
  const bool fits = stored.has_all_invariants && stored.invariants.size() == guesses.size();
  Program::Invariant proof{.induction = stored.induction};
  if (fits) {
    for (const auto& [head, parts] : guesses) proof.at.emplace(head, stored.invariants[proof.at.size()]);
    if (Certification outcome = judge(proof); outcome.status == Status::Accepted) return outcome;
  }
  keep_inductive(session, blocks, guesses);
  for (const auto& [head, parts] : guesses) proof.at[head] = ctx.all(parts);
  Certification outcome = judge(proof);
  // Elsewhere a proof that was right may lack what this lowering needs.
  if (outcome.status == Status::Rejected && !(fits && model.is_in_source_terms()))
    outcome.status = Status::Undecided;
  return outcome;
}

}  // namespace

Certification carry_over(Session& session, const c::Model& model, const c::SourceEvidence& stored,
                         const c::Task& task, const Options& options) {
  if (stored.is_proof && !model.has_procedures()) {
    if (Certification outcome = try_invariants(session, model, stored, options);
        outcome.status != Status::Undecided)
      return outcome;
  }
  std::vector<c::Model> models{model};
  if (stored.inputs) {
    models[0] = model.with_inputs(session.ctx, *stored.inputs);
  } else {
    const auto other =
        model.integers() == c::Integers::BitVectors ? c::Integers::Mathematical : c::Integers::BitVectors;
    models.push_back(c::Model::read(session.ctx, task, model.semantics(), {&other, 1})[0]);
  }
  const Report report = decide(session, std::move(models), options, nullptr).report;
  if (report.verdict == Verdict::Unknown || !report.certified)
    return {Status::Undecided,
            "the evidence is for an older lowering, and could not be carried over: " + report.reason};
  if (stored.is_proof == (report.verdict == Verdict::Safe)) return {Status::Accepted, report.certified_by};
  return {Status::Rejected,
          stored.is_proof ? "the program has a run that fails" : "no run with these inputs fails"};
}

}  // namespace hone::detail
