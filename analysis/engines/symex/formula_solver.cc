#include "hone/analysis/engines/symex/formula_solver.h"

#include <algorithm>

#include "hone/core/diagnostics.h"

namespace hone::symex {

using Request = UnwindingProof::Request;

FormulaSolver::FormulaSolver(const Dag& dag, const Budget& budget, std::unique_ptr<bits::SatSolver> solver)
    : dag_(dag),
      solver_(std::move(solver)),
      encoder_(dag, budget, [this](std::span<const bits::Lit> clause) { solver_->add_clause(clause); }),
      model_(dag) {}

void FormulaSolver::serve(std::span<const Request> requests) {
  requests_.insert(requests_.end(), requests.begin(), requests.end());
  // One that the budget has interrupted is finished first.
  for (; served_ < requests_.size(); ++served_) encoder_.serve(requests_[served_]);
}

bits::Lit FormulaSolver::encode(Id formula) {
  serve(std::array{Request{Request::Kind::Encode, formula}});
  return encoder_.literal_of(formula);
}

void FormulaSolver::refute(Id formula) {
  solver_->add({encode(formula)});
  if (solver_->solve({}, {})) throw std::logic_error("an impossible formula has a solution");
}

void FormulaSolver::require(Id formula) { solver_->add({encode(required_.emplace_back(formula))}); }

void FormulaSolver::watch(std::span<const Id> conditions, Theory theory) {
  for (const Id condition : conditions) encode(condition);
  theory_ = std::move(theory);
}

bool FormulaSolver::learns_from_theory() {
  if (!theory_) return false;
  const Conflicts conflicts =
      theory_([&](Id condition) { return solver_->holds(encoder_.literal_of(condition)); }, true);
  for (const auto& conflict : conflicts) {
    bits::Lits clause;
    for (const auto& [condition, holds] : conflict)
      clause.push_back(holds ? bits::negation(encoder_.literal_of(condition))
                             : encoder_.literal_of(condition));
    solver_->add_clause(clause);
  }
  return !conflicts.empty();
}

bool FormulaSolver::is_possible(std::span<const Id> formulas) {
  const auto is_solved = [&] {
    const auto holds = [&](Id formula) { return model_.holds(formula); };
    return std::ranges::all_of(formulas, holds) && std::ranges::all_of(required_, holds) &&
           (!theory_ || theory_(holds, false).empty());
  };
  if (is_solved()) return true;
  serve({});
  bits::Lits assumptions;
  for (const Id formula : formulas) assumptions.push_back(encode(formula));
  while (solver_->solve(assumptions, {})) {
    if (learns_from_theory()) continue;
    simulate();
    model_ =
        Model(dag_, encoder_.free_nodes(), [&](Id node, Dag& constants) { return guess(node, constants); });
    if (is_solved()) return true;
    if (!refine()) throw Unsupported("a solution of the SAT solver that symbolic execution cannot explain");
  }
  return false;
}

/// The solver knows only the gates that some clause needs.
void FormulaSolver::simulate() {
  const bits::Aig& aig = encoder_.aig();
  gates_.assign(aig.size(), false);
  const auto holds = [&](bits::Lit lit) { return gates_[bits::var_of(lit)] != bits::is_negated(lit); };
  for (bits::Var var = 1; var < aig.size(); ++var) {
    const bits::Lit lit = aig.is_gate(var) ? bits::kNoLit : encoder_.solver_literal(bits::lit_of(var));
    gates_[var] =
        lit != bits::kNoLit ? solver_->holds(lit) : holds(aig.gate(var).left) && holds(aig.gate(var).right);
  }
}

Id FormulaSolver::guess(Id node, Dag& constants) const {
  Id result = kNo;
  const bits::Lits& word = encoder_.word(node);
  for (std::size_t start = 0; start < word.size(); start += kWordBits) {
    const auto width = static_cast<std::uint32_t>(std::min<std::size_t>(word.size() - start, kWordBits));
    Word value = 0;
    for (std::uint32_t bit = 0; bit < width; ++bit) {
      if (const bits::Lit lit = word[start + bit]; gates_[bits::var_of(lit)] != bits::is_negated(lit))
        value |= Word{1} << bit;
    }
    const Id part = constants.constant(width, value);
    result = start == 0 ? part : constants.apply(Op::Concat, part, result);
  }
  return result;
}

bool FormulaSolver::is_wrong(Id node, Dag& constants) const {
  std::vector<Id> arguments;
  for (std::size_t i = 0; i < dag_[node].arity; ++i)
    arguments.push_back(guess(dag_.argument(node, i), constants));
  return constants.apply_like(dag_, node, arguments) != guess(node, constants);
}

/// Among few reads, one disagreement is taken as a sign of more to come.
void FormulaSolver::find_disagreements(std::span<const Id> reads, Dag& constants,
                                       std::vector<Request>& requests) const {
  constexpr std::size_t most_to_relate_at_once = 16;
  const std::size_t before = requests.size();
  std::map<Id, std::vector<Id>> by_index;
  for (const Id read : reads) {
    std::vector<Id>& others = by_index[guess(dag_.argument(read, 0), constants)];
    for (const Id other : others) {
      if (guess(other, constants) != guess(read, constants))
        requests.push_back({Request::Kind::Relate, other, read});
    }
    if (others.size() < most_to_relate_at_once) others.push_back(read);
  }
  if (requests.size() == before || reads.size() > most_to_relate_at_once) return;
  for (std::size_t i = 0; i < reads.size(); ++i) {
    for (const Id other : reads.first(i)) requests.push_back({Request::Kind::Relate, other, reads[i]});
  }
}

bool FormulaSolver::refine() {
  std::vector<Request> requests;
  std::map<ArrayId, std::vector<Id>> reads;
  Dag constants;
  for (const Id node : encoder_.free_nodes()) {
    const Dag::Kind kind = dag_[node].kind;

    if (kind == Dag::Kind::Read) reads[dag_[node].detail].push_back(node);
    if (kind == Dag::Kind::Operator && !refined_.contains({node, 0}) && is_wrong(node, constants))
      requests.push_back({Request::Kind::Expand, node});
  }
  for (const auto& [array, of_array] : reads) find_disagreements(of_array, constants, requests);
  std::erase_if(requests, [&](const Request& request) {
    return !refined_.emplace(request.node, request.other).second;
  });
  serve(requests);
  return !requests.empty();
}

UnwindingProof FormulaSolver::take_proof() {
  served_ = 0;
  return {{}, std::move(requests_), solver_->take_proof()};
}

}  // namespace hone::symex
