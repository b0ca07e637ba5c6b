#include "hone/checkers/portfolio/solvers.h"

#include "hone/analysis/engines/symex/symex.h"
#include "hone/analysis/engines/threads/ordering.h"
#include "hone/core/features.h"
#include "hone/core/threads/interleaving.h"
#include "hone/core/walk.h"
#include "hone/solver/backends/backends.h"
#include "hone/solver/backends/cadical.h"
#include "hone/solver/backends/z3_for_circuits.h"

namespace hone::detail {
namespace {

std::vector<Term> terms_in(const Context& ctx, const Evidence& proof) {
  std::vector<Term> formulas;
  if (const auto* system = std::get_if<TransitionSystem::Invariant>(&proof)) formulas = {system->formula};
  if (const auto* labelling = std::get_if<TransitionSystem::Labelling>(&proof))
    formulas = {labelling->invariant};
  if (const auto* horn = std::get_if<HornSystem::Invariant>(&proof)) formulas = horn->definitions;
  const auto* threads = std::get_if<ConcurrentProgram::Invariant>(&proof);
  if (const auto* all =
          threads != nullptr ? std::get_if<ConcurrentProgram::Interleavings>(&threads->proof) : nullptr)
    return terms_in(ctx, all->invariant);
  if (const auto* program = std::get_if<Program::Invariant>(&proof)) {
    for (const auto& [location, formula] : program->at) formulas.push_back(formula);
  }
  return subterms(ctx, formulas);
}

/// Whether the proof picks single bits out of words, as those of the bit-level engines do.
bool speaks_of_bits(const Context& ctx, const Evidence& proof) {
  return std::ranges::any_of(terms_in(ctx, proof), [&](Term term) {
    return ctx.op(term) == Op::Extract && ctx.sort(term) == Sort::bit_vector(1);
  });
}

/// After a search by hone's own solver. That leaves bit-vectors and datatypes to Z3, so cvc5 checks those. It
/// also starts sooner, but takes longer over arrays, symmetries, Horn clauses and large proofs.
bool suits_z3(const Context& ctx, const Form& form, Features features, const Evidence& proof) {
  constexpr std::size_t few_terms = 300;
  return (features & (feature::Bits | feature::Recursive)) == 0 &&
         ((features & feature::Arrays) != 0 || std::holds_alternative<TimedNetwork::Invariant>(proof) ||
          std::holds_alternative<HornSystem>(form) || terms_in(ctx, proof).size() > few_terms);
}

/// Stored bounds have no proof, so one is searched for within them.
Certification certify_bounds(Session& session, const Form& form, Program::Invariant claim) try {
  using Status = Certification::Status;
  const Result<Program> found =
      make_symex_engine(session, std::get<Program>(form), {.within = claim.unwinding}, [&] {
        return bits::make_proving_cadical(session);
      })->check();
  const auto* safe = std::get_if<Safe<Program::Invariant>>(&found);
  if (safe == nullptr)
    return {Status::Rejected, std::holds_alternative<Unknown>(found) ? "the bounds do not cover every run"
                                                                     : "a run within the bounds fails"};
  claim.unwinding.value().proof = safe->proof.unwinding.value().proof;
  return certify(session, form, claim, {});
} catch (const Unsupported& unsupported) {
  return {Certification::Status::Undecided, unsupported.what()};
}

Certification certify_bounds(Session& session, const Form& form,
                             const ConcurrentProgram::Bounded& claim) try {
  const Result<ConcurrentProgram> found =
      make_ordering_engine(session, std::get<ConcurrentProgram>(form), {.within = claim.rounds}, [&] {
        return bits::make_proving_cadical(session);
      })->check();
  if (const auto* safe = std::get_if<Safe<ConcurrentProgram::Invariant>>(&found))
    return certify(session, form, safe->proof, {});
  return {Certification::Status::Rejected, std::holds_alternative<Unknown>(found)
                                               ? "the bounds do not cover every execution"
                                               : "an execution within the bounds fails"};
} catch (const Unsupported& unsupported) {
  return {Certification::Status::Undecided, unsupported.what()};
}

/// Gives the bounds on the loops of the interleavings their proof, if they have one.
ConcurrentProgram::Invariant with_proof(Session& session, const ConcurrentProgram& program,
                                        ConcurrentProgram::Interleavings claim) {
  const Program all = threads::interleave(session.ctx, program, claim, session.budget).program;
  const Result<Program> found = make_symex_engine(session, all, {.within = claim.invariant.unwinding}, [&] {
                                  return bits::make_proving_cadical(session);
                                })->check();
  const auto* safe = std::get_if<Safe<Program::Invariant>>(&found);
  claim.invariant.unwinding.value().proof =
      safe != nullptr ? safe->proof.unwinding.value().proof : std::make_shared<const UnwindingProof>();
  return {std::move(claim)};
}

}  // namespace

Backend& Solvers::named(const std::string& name) {
  std::unique_ptr<Backend>& made = backends_[name];
  if (!made) made = make_backend(name, session_);
  return *made;
}

// A proof about gates needs a SAT solver. For any other, the solver that searches has its say last.
Certification Solvers::certify(const Form& form, const Evidence& evidence, const Settings& settings) {
  const auto* run = std::get_if<Run>(&evidence);
  if (!is_invariant(evidence) && !std::holds_alternative<HornSystem>(form) &&
      !std::holds_alternative<TransitionSystem::Labelling>(evidence) &&
      (run == nullptr || !run->recurrent_set))
    return hone::certify(session_, form, evidence, {});
  if (const auto* claim = std::get_if<Program::Invariant>(&evidence);
      claim != nullptr && claim->unwinding && std::holds_alternative<Program>(form))
    return claim->unwinding->proof ? hone::certify(session_, form, evidence, {})
                                   : certify_bounds(session_, form, *claim);
  if (const auto* claim = std::get_if<ConcurrentProgram::Invariant>(&evidence);
      claim != nullptr && std::holds_alternative<ConcurrentProgram>(form)) {
    if (const auto* bounded = std::get_if<ConcurrentProgram::Bounded>(&claim->proof);
        bounded != nullptr && !bounded->proof)
      return certify_bounds(session_, form, *bounded);
    const auto* all = std::get_if<ConcurrentProgram::Interleavings>(&claim->proof);
    if (all != nullptr && all->invariant.unwinding && !all->invariant.unwinding->proof)
      return hone::certify(session_, form, with_proof(session_, std::get<ConcurrentProgram>(form), *all), {});
  }
  const Features features = features_of(session_.ctx, form);
  if ((features & feature::Circuit) != 0 ||
      ((features & feature::Finite) != 0 && speaks_of_bits(session_.ctx, evidence))) {
    const std::unique_ptr<Backend> z3 = make_z3_for_circuits(session_);
    return hone::certify(session_, form, evidence, std::array{z3.get()});
  }
  // hone's own solver is never trusted.
  const std::string searcher = settings.abstraction_solver.value_or(settings.solver);
  const std::string last = searcher != "simplex" ? searcher
                           : suits_z3(session_.ctx, form, features, evidence)
                               ? std::string(backend_names().back())
                               : "z3";
  std::vector<Backend*> backends;
  for (const std::string_view name : backend_names()) {
    if (name != last) backends.push_back(&named(std::string(name)));
  }
  backends.push_back(&named(last));
  return hone::certify(session_, form, evidence, backends);
}

}  // namespace hone::detail
