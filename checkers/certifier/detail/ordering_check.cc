#include <algorithm>
#include <numeric>

#include "hone/checkers/certifier/detail/clausal_proof.h"
#include "hone/checkers/certifier/detail/thread_checks.h"
#include "hone/core/diagnostics.h"
#include "hone/core/symex/encoder.h"
#include "hone/core/threads/communication.h"

namespace hone::detail {
namespace {

using OrderingProof = ConcurrentProgram::Bounded::Proof;

bool breaks_an_axiom(const MemoryModel& model, const threads::ExecutionGraph& graph,
                     const OrderingProof::Lemma& lemma) {
  using Truth = threads::Relations::Truth;
  std::vector<threads::EventId> events(lemma.events.empty() ? graph.events.size() : 0);
  std::iota(events.begin(), events.end(), 0);
  std::ranges::copy(std::set(lemma.events.begin(), lemma.events.end()), std::back_inserter(events));
  if (!events.empty() && events.back() >= graph.events.size()) return false;
  const absl::flat_hash_map<symex::Id, bool> known(lemma.conditions.begin(), lemma.conditions.end());
  return threads::Relations(model, graph, std::move(events), lemma.events.empty(), [&](symex::Id condition) {
           const auto found = known.find(condition);
           return found == known.end() ? Truth::Open : found->second ? Truth::True : Truth::False;
         }).violated() != nullptr;
}

}  // namespace

Fault check_bounded(Context& ctx, const ConcurrentProgram& program, const ConcurrentProgram::Bounded& claim,
                    const Budget& budget) {
  if (!claim.proof) throw Unsupported("bounds on loops without their proof, which a Verifier finds again");
  const threads::Sharing sharing(ctx, program);
  const threads::EventProgram events(ctx, program, sharing);
  threads::Unrolling unrolling(ctx, program, sharing, events, claim.rounds, budget);
  const threads::Communication communication(program, events, unrolling, budget);
  if (communication.goal() == symex::kNo) return std::nullopt;

  ClausalProof clauses(budget);
  symex::Encoder encoder(unrolling.dag(), budget,
                         [&](std::span<const bits::Lit> clause) { clauses.add_premise(clause); });
  const auto literal_of = [&](symex::Id formula) {
    encoder.serve({UnwindingProof::Request::Kind::Encode, formula});
    if (unrolling.dag().width(formula) != 1) throw std::invalid_argument("it takes a number for a condition");
    return encoder.literal_of(formula);
  };
  try {
    for (const UnwindingProof::Request& request : claim.proof->refutation.requests) encoder.serve(request);
    for (const symex::Id demand : communication.demands())
      clauses.add_premise(std::array{literal_of(demand)});
    clauses.add_premise(std::array{literal_of(communication.goal())});
    for (const OrderingProof::Lemma& lemma : claim.proof->lemmas) {
      budget.poll();
      if (!breaks_an_axiom(events.model, communication.graph(), lemma))
        return "the proof rules out executions that break no axiom of " + events.model.name;
      bits::Lits clause;
      for (const auto& [condition, holds] : lemma.conditions)
        clause.push_back(holds ? bits::negation(literal_of(condition)) : literal_of(condition));
      clauses.add_premise(clause);
    }
  } catch (const std::invalid_argument& fault) {
    return std::string("the proof does not fit the program: ") + fault.what();
  }
  return clauses.refutes(claim.proof->refutation.lemmas)
             ? Fault()
             : "the proof does not show that every execution keeps within the bounds, and does not fail";
}

}  // namespace hone::detail
