#include "hone/analysis/detail/successor_values.h"

#include <algorithm>
#include <set>

#include "hone/core/simplifier.h"

namespace hone::detail {
namespace {

using Row = SuccessorValues::Row;

/// The column to give up first: that with the most values, and of the largest sort among those.
std::size_t widest_column(const Context& ctx, const std::vector<Term>& terms, const std::set<Row>& rows) {
  std::vector<std::pair<std::size_t, std::uint64_t>> widths;
  for (std::size_t column = 0; column < terms.size(); ++column) {
    std::set<std::optional<Term>> values;
    for (const auto& row : rows) values.insert(row[column]);
    widths.emplace_back(values.size(), ctx.sort(terms[column]).cardinality().value_or(UINT64_MAX));
  }
  return static_cast<std::size_t>(std::ranges::max_element(widths) - widths.begin());
}

Term formula_of(Context& ctx, const std::vector<Term>& terms, const Row& row) {
  std::vector<Term> equations;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    if (const auto value = row[i]) equations.push_back(has_value(ctx, terms[i], *value));
  }
  return ctx.all(equations);
}

/// The guard, then the terms.
using Case = std::vector<Term>;

Case simplified(Context& ctx, Case terms, TermMap<Term> known) {
  Simplifier simplifier(ctx, std::move(known));
  terms[0] = simplifier(terms[0]);
  if (terms[0].is_false()) return {kFalse};
  for (Term& term : std::span(terms).subspan(1)) term = simplifier(term);
  return terms;
}

/// The Boolean variables that are conjuncts of the guard, or whose negations are.
TermMap<Term> forced_values(Context& ctx, Term guard) {
  TermMap<Term> forced;
  for (const Term literal : conjuncts(ctx, guard)) {
    const bool negated = ctx.op(literal) == Op::Not;
    const Term atom = negated ? ctx.argument(literal, 0) : literal;
    if (ctx.is_variable(atom)) forced.emplace(atom, Term::truth(!negated));
  }
  return forced;
}

/// The leftmost variable, which in an `ite` is one that its condition tests.
std::optional<Term> first_variable(const Context& ctx, std::span<const Term> terms) {
  while (true) {
    const auto open = std::ranges::find_if(terms, [&](Term term) { return !ctx.is_constant(term); });
    if (open == terms.end()) return std::nullopt;
    if (ctx.arguments(*open).empty()) return *open;
    terms = ctx.arguments(*open);
  }
}

}  // namespace

Term has_value(Context& ctx, Term term, Term constant) {
  if (!ctx.sort(term).is_bool()) return ctx.eq(term, constant);
  return constant.is_true() ? term : ctx.negate(term);
}

const std::vector<Row>& SuccessorValues::operator()(Term guard, const std::vector<Term>& terms) {
  std::pair question(guard, terms);
  if (const auto known = solved_.find(question); known != solved_.end()) return known->second;
  auto rows = splitting_credit_ > 0 ? by_cases(guard, terms) : std::nullopt;
  splitting_credit_ = std::clamp(splitting_credit_ + (rows ? 1 : -1), 0, 64);
  if (rows) ++backend_.stats().counts["explicit.split_steps"];
  return solved_.emplace(std::move(question), rows ? std::move(*rows) : by_solver(guard, terms))
      .first->second;
}

/// Tries the values of Boolean and enumerated variables in turn. The choices and inputs of a statechart
/// fall to this many times sooner than to a solver.
std::optional<std::vector<Row>> SuccessorValues::by_cases(Term guard, const std::vector<Term>& terms) {
  constexpr std::size_t most_cases = 4096;
  Context& ctx = backend_.ctx();
  std::vector<Case> open{terms};
  open[0].insert(open[0].begin(), guard);
  absl::flat_hash_set<Case> seen;
  std::set<Row> rows;
  while (!open.empty()) {
    backend_.budget().poll();
    const Case current = std::move(open.back());
    open.pop_back();
    if (current[0].is_false() || !seen.insert(current).second) continue;
    if (TermMap<Term> forced = forced_values(ctx, current[0]); !forced.empty()) {
      open.push_back(simplified(ctx, current, std::move(forced)));
    } else if (const auto variable = first_variable(ctx, current)) {
      const Sort sort = ctx.sort(*variable);
      if (!ctx.is_variable(*variable) || !(sort.is_bool() || sort.is_enum())) return std::nullopt;
      for (const Value& value : Value::all(sort))
        open.push_back(simplified(ctx, current, {{*variable, ctx.constant(sort, value)}}));
    } else if (std::ranges::all_of(current, [&](Term term) { return ctx.is_constant(term); })) {
      rows.emplace(current.begin() + 1, current.end());
    } else {
      return std::nullopt;
    }
    if (seen.size() > most_cases || (most_rows_ != 0 && rows.size() > most_rows_)) return std::nullopt;
  }
  return std::vector(rows.begin(), rows.end());
}

std::vector<Row> SuccessorValues::by_solver(Term guard, const std::vector<Term>& terms) {
  Context& ctx = backend_.ctx();
  if (!solver_) solver_ = backend_.make_solver();
  const Scope scope(*solver_);
  solver_->add(guard);
  const auto exclude = [&](const Row& row) { solver_->add(ctx.negate(formula_of(ctx, terms, row))); };
  std::set<Row> rows;
  std::vector<bool> dropped(terms.size());
  for (Answer answer = solver_->check(); answer != Answer::Unsat; answer = solver_->check()) {
    if (answer == Answer::Unknown) return {Row(terms.size())};
    Row row(terms.size());
    Evaluator model = model_of(ctx, *solver_);
    for (std::size_t i = 0; i < terms.size(); ++i) {
      const auto value = dropped[i] ? std::nullopt : model.try_evaluate(terms[i]);
      if (value) row[i] = ctx.constant(ctx.sort(terms[i]), *value);
    }
    rows.insert(row);
    if (std::ranges::none_of(row, &std::optional<Term>::has_value)) return {row};
    exclude(row);
    while (most_rows_ != 0 && rows.size() > most_rows_) {
      const std::size_t column = widest_column(ctx, terms, rows);
      dropped[column] = true;
      ++backend_.stats().counts["explicit.dropped_variables"];
      for (Row wider : std::exchange(rows, {})) {
        wider[column].reset();
        if (rows.insert(wider).second) exclude(wider);
      }
    }
  }
  return {rows.begin(), rows.end()};
}

}  // namespace hone::detail
