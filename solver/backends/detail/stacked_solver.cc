#include "hone/solver/backends/detail/stacked_solver.h"

#include <algorithm>
#include <stdexcept>

#include "hone/core/diagnostics.h"

namespace hone::detail {
namespace {

void require_formula(const Context& ctx, Term term) {
  if (!ctx.sort(term).is_bool())
    throw SortError("a solver takes formulas, not " + ctx.sort(term).to_string());
}

}  // namespace

void StackedSolver::Replica::push() {
  solver->push();
  frames.push_back({formulas, definitions.size()});
}

void StackedSolver::Replica::pop() {
  solver->pop();
  formulas = frames.back().formulas;
  for (; definitions.size() > frames.back().definitions; definitions.pop_back())
    defined.erase(definitions.back());
  frames.pop_back();
}

StackedSolver::StackedSolver(NativeBackend& backend)
    : backend_(backend), ctx_(backend.ctx()), calls_(backend.calls()), seconds_(backend.seconds()) {}

void StackedSolver::add(Term formula) {
  require_formula(ctx_, formula);
  answer_ = Answer::Unknown;
  if (!formula.is_true()) formulas_.push_back(formula);
}

void StackedSolver::push() {
  answer_ = Answer::Unknown;
  scopes_.push_back(formulas_.size());
}

void StackedSolver::pop() {
  if (scopes_.empty()) throw std::logic_error("a solver was popped without a push");
  answer_ = Answer::Unknown;
  formulas_.resize(scopes_.back());
  scopes_.pop_back();
  replica_.still_valid = std::min(replica_.still_valid, formulas_.size());
}

Answer StackedSolver::solve(std::span<const Term> assumptions) {
  answer_ = Answer::Unknown;
  model_.reset();
  for (const Term assumption : assumptions) require_formula(ctx_, assumption);
  backend_.budget().poll();
  ++calls_;
  const Stopwatch stopwatch(seconds_);
  assumptions_.assign(assumptions.begin(), assumptions.end());
  try {
    answer_ = solve_natively();
  } catch (const Unsupported&) {
    answer_ = Answer::Unknown;
  } catch (...) {
    answer_ = Answer::Unknown;
    replica_ = {};
    throw;
  }
  if (answer_ == Answer::Unknown) replica_ = {};
  return answer_;
}

Answer StackedSolver::solve_natively() {
  drop_outdated();
  choose_native();
  send_formulas();
  literals_.clear();
  for (const Term assumption : assumptions_) literals_.push_back(literal_for(assumption));
  answer_ = replica_.solver->check(literals_);
  // Z3 takes it that stores never change what most cells of such an array hold.
  if (answer_ == Answer::Unsat && has_any(replica_.theories, kArrays) && backend_.may_overwrite_large_fill())
    return Answer::Unknown;
  // Z3 4.8.12 can take two different arrays of this kind to be equal.
  const bool doubtful = answer_ == Answer::Sat && has_any(replica_.theories, kSmallFill);
  return doubtful && !model_holds() ? Answer::Unknown : answer_;
}

bool StackedSolver::model_holds() {
  const auto holds = [&](Term formula) { return model().holds(formula); };
  return std::ranges::all_of(formulas_, holds) && std::ranges::all_of(assumptions_, holds);
}

void StackedSolver::drop_outdated() {
  while (replica_.formulas > replica_.still_valid) replica_.pop();
  // Every definition slows every check, whether it is assumed or not.
  constexpr std::size_t spare_definitions = 64;
  if (replica_.definitions.size() <= spare_definitions + (3 * assumptions_.size())) return;
  while (!replica_.definitions.empty()) replica_.pop();
}

void StackedSolver::choose_native() {
  Theories theories = replica_.theories;
  for (const Term formula : std::span(formulas_).subspan(replica_.formulas))
    theories |= backend_.theories(formula);
  for (const Term assumption : assumptions_) theories |= backend_.theories(assumption);
  if (!replica_.solver || !replica_.solver->suits(theories)) {
    replica_ = {};
    replica_.solver = backend_.make_native(theories);
  }
  replica_.theories = theories;
}

void StackedSolver::send_formulas() {
  for (; replica_.formulas < formulas_.size(); ++replica_.formulas) {
    if (std::ranges::binary_search(scopes_, replica_.formulas)) replica_.push();
    replica_.solver->add(backend_.shallow(formulas_[replica_.formulas]));
  }
  replica_.still_valid = replica_.formulas;
}

Term StackedSolver::literal_for(Term assumption) {
  const bool negated = ctx_.op(assumption) == Op::Not;
  const Term atom = negated ? ctx_.argument(assumption, 0) : assumption;
  if (ctx_.is_variable(atom)) return assumption;
  // An equivalence serves both signs of an atom, but makes the solver decide it in every later check.
  const bool cheap =
      !is_connective(ctx_, atom) && !has_any(backend_.theories(atom), kQuantifiers | kNonlinear | kFloats);
  if (!cheap) return defined_indicator(assumption, false);
  const Term indicator = defined_indicator(atom, true);
  return negated ? ctx_.negate(indicator) : indicator;
}

Term StackedSolver::defined_indicator(Term formula, bool both_ways) {
  const Term indicator = backend_.indicator(formula);
  if (replica_.defined.insert(formula).second) {
    // A frame of their own lets the definitions go without the formulas below them.
    if (replica_.definitions.empty()) replica_.push();
    replica_.definitions.push_back(formula);
    replica_.solver->add(
        backend_.shallow(both_ways ? ctx_.eq(indicator, formula) : ctx_.implies(indicator, formula)));
  }
  return indicator;
}

/// Only variables are read from the library: core's evaluator is faster, and defines the operators.
Evaluator& StackedSolver::model() {
  if (model_) return *model_;
  return model_.emplace(ctx_, [this](Term variable) {
    const auto found = replica_.solver->variable_value(variable);
    return found ? *found : Value::zero(ctx_.sort(variable));
  });
}

Value StackedSolver::value(Term term) {
  require_answer(Answer::Sat);
  const Stopwatch stopwatch(seconds_);
  try {
    return model()(term);
  } catch (const Unsupported&) {
    if (ctx_.is_variable(term) || has_any(backend_.theories(term), kQuantifiers)) throw;
  }
  return value_beyond_core(term);
}

/// `x > 0` has a value even if `x` is irrational, but only the library can tell which.
Value StackedSolver::value_beyond_core(Term term) {
  TermMap<Term> known;
  for (const Term variable : variables_of(ctx_, term)) {
    try {
      known.emplace(variable, ctx_.constant(ctx_.sort(variable), model()(variable)));
    } catch (const Unsupported&) {
      known.emplace(variable, variable);
    }
  }
  return replica_.solver->evaluate(Substitution(ctx_, std::move(known))(term));
}

std::vector<Term> StackedSolver::core() {
  require_answer(Answer::Unsat);
  if (literals_.empty()) return {};
  const Stopwatch stopwatch(seconds_);
  TermSet needed = replica_.solver->core(literals_);
  std::vector<Term> found;
  for (std::size_t i = 0; i < literals_.size(); ++i) {
    if (needed.erase(literals_[i]) != 0) found.push_back(assumptions_[i]);
  }
  return found;
}

void StackedSolver::require_answer(Answer answer) const {
  if (answer_ == answer) return;
  throw std::logic_error(answer == Answer::Sat ? "a solver has values only right after Sat"
                                               : "a solver has a core only right after Unsat");
}

}  // namespace hone::detail
