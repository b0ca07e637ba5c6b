#include "hone/checkers/portfolio/solvers.h"

#include "hone/analysis/engines/symex/symex.h"
#include "hone/core/features.h"
#include "hone/core/walk.h"
#include "hone/solver/backends/backends.h"
#include "hone/solver/backends/cadical.h"
#include "hone/solver/backends/z3_for_circuits.h"

namespace hone::detail {
namespace {

/// Whether the proof picks single bits out of words, as those of the bit-level engines do.
bool speaks_of_bits(const Context& ctx, const Evidence& proof) {
  std::vector<Term> formulas;
  if (const auto* system = std::get_if<TransitionSystem::Invariant>(&proof)) formulas = {system->formula};
  if (const auto* horn = std::get_if<HornSystem::Invariant>(&proof)) formulas = horn->definitions;
  if (const auto* program = std::get_if<Program::Invariant>(&proof)) {
    for (const auto& [location, formula] : program->at) formulas.push_back(formula);
  }
  return std::ranges::any_of(subterms(ctx, formulas), [&](Term term) {
    return ctx.op(term) == Op::Extract && ctx.sort(term) == Sort::bit_vector(1);
  });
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

}  // namespace

Backend& Solvers::named(const std::string& name) {
  std::unique_ptr<Backend>& made = backends_[name];
  if (!made) made = make_backend(name, session_);
  return *made;
}

// A proof about gates needs a SAT solver. For any other, the solver that searches has its say last, and only
// on what the other leaves open.
Certification Solvers::certify(const Form& form, const Evidence& evidence, const Settings& settings) {
  if (!is_invariant(evidence) && !std::holds_alternative<HornSystem>(form))
    return hone::certify(session_, form, evidence, {});
  if (const auto* claim = std::get_if<Program::Invariant>(&evidence);
      claim != nullptr && claim->unwinding && std::holds_alternative<Program>(form))
    return claim->unwinding->proof ? hone::certify(session_, form, evidence, {})
                                   : certify_bounds(session_, form, *claim);
  const Features features = features_of(session_.ctx, form);
  if ((features & feature::Circuit) != 0 ||
      ((features & feature::Finite) != 0 && speaks_of_bits(session_.ctx, evidence))) {
    const std::unique_ptr<Backend> z3 = make_z3_for_circuits(session_);
    return hone::certify(session_, form, evidence, std::array{z3.get()});
  }
  Backend& searcher = for_abstraction(settings);
  std::vector<Backend*> backends;
  for (const std::string_view name : backend_names()) {
    if (name != searcher.name()) backends.push_back(&named(std::string(name)));
  }
  backends.push_back(&searcher);
  return hone::certify(session_, form, evidence, backends);
}

}  // namespace hone::detail
