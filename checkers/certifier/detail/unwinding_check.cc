#include "hone/checkers/certifier/detail/unwinding_check.h"

#include "hone/checkers/certifier/detail/clausal_proof.h"
#include "hone/core/diagnostics.h"
#include "hone/core/symex/encoder.h"
#include "hone/core/symex/execution.h"

namespace hone::detail {

Fault check_unwinding(const Context& ctx, const Program& program, const Unwinding& unwinding,
                      const Budget& budget) {
  using Action = UnwindingProof::Action;
  if (!unwinding.proof)
    throw Unsupported("bounds on loops without their proof, which a Verifier finds again");
  const UnwindingProof& proof = *unwinding.proof;
  const symex::LoopNest nest(program, budget);
  symex::Execution execution(ctx, nest, budget);
  std::uint64_t visits = 0;
  execution.run([&](const symex::Execution::Visit& visit) {
    const auto listed = proof.actions.find(visits++);
    const Action action = listed == proof.actions.end() ? Action::GoOn : listed->second;
    const auto bounded = unwinding.bounds.find(visit.head);
    const Unwinding::Bound bound = bounded == unwinding.bounds.end() ? Unwinding::Bound() : bounded->second;
    // So that what the evidence claims is proved too.
    const bool is_allowed = action == Action::GoOn ? visit.rounds <= bound.rounds : bound.is_summarised;
    return is_allowed ? action : Action::Cut;
  });
  if (execution.goal() == symex::kNo) return std::nullopt;

  ClausalProof clauses(budget);
  symex::Encoder encoder(execution.dag(), budget,
                         [&](std::span<const bits::Lit> clause) { clauses.add_premise(clause); });
  try {
    for (const UnwindingProof::Request& request : proof.requests) encoder.serve(request);
  } catch (const std::invalid_argument& fault) {
    return std::string("the proof does not fit the program: ") + fault.what();
  }
  encoder.serve({UnwindingProof::Request::Kind::Encode, execution.goal()});
  clauses.add_premise(std::array{encoder.literal_of(execution.goal())});
  return clauses.refutes(proof.lemmas)
             ? Fault()
             : "the proof does not show that every run keeps within the bounds, and does not fail";
}

}  // namespace hone::detail
