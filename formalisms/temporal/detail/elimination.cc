#include "hone/formalisms/temporal/detail/elimination.h"

#include <algorithm>
#include <bitset>
#include <set>

#include "hone/core/evaluator.h"
#include "hone/core/linear.h"

namespace hone::detail {
namespace {

constexpr std::size_t kMostSumSteps = 1000;
constexpr int kDeepest = 50;

/// Left minus right, if the term compares two numbers.
std::optional<LinearSum> difference_of(Context& ctx, Term term) {
  const Op op = ctx.op(term);
  if ((op != Op::Eq && op != Op::Le && op != Op::Lt) || !ctx.sort(ctx.argument(term, 0)).is_numeric())
    return std::nullopt;
  return LinearSum::of_at_most(ctx, ctx.sub(ctx.argument(term, 0), ctx.argument(term, 1)), kMostSumSteps);
}

/// An atom that can change its truth only where the variable passes `value`.
struct Boundary {
  Term atom;
  Term value;
};

std::optional<Boundary> boundary_of(Context& ctx, Term atom, Term variable, const TermSet& readers) {
  for (std::size_t side = 0; side < 2 && ctx.op(atom) == Op::Eq; ++side) {
    if (ctx.argument(atom, side) == variable && !readers.contains(ctx.argument(atom, 1 - side)))
      return Boundary{atom, ctx.argument(atom, 1 - side)};
  }
  std::optional<LinearSum> rest = difference_of(ctx, atom);
  if (!rest || ctx.sort(ctx.argument(atom, 0)) != ctx.sort(variable)) return std::nullopt;
  const Number factor = rest->coefficient(variable);
  rest->coefficients.erase(variable);
  const bool is_solvable = ctx.sort(variable).is_real() ? factor != 0 : factor == 1 || factor == -1;
  if (!is_solvable || std::ranges::any_of(rest->coefficients,
                                          [&](const auto& entry) { return readers.contains(entry.first); }))
    return std::nullopt;
  return Boundary{atom, rest->times(Number(-1) / factor).to_term(ctx, ctx.sort(variable))};
}

/// As in `x + 1 < x + y`.
bool cancels(Context& ctx, Term atom, const TermSet& readers) {
  const std::optional<LinearSum> gap = difference_of(ctx, atom);
  return gap && std::ranges::none_of(gap->coefficients,
                                     [&](const auto& entry) { return readers.contains(entry.first); });
}

/// Those of the terms, which come arguments first, in which the variable occurs.
TermSet readers_of(const Context& ctx, std::span<const Term> terms, Term variable) {
  TermSet readers{variable};
  for (const Term term : terms) {
    if (std::ranges::any_of(ctx.arguments(term), [&](Term part) { return readers.contains(part); }))
      readers.insert(term);
  }
  return readers;
}

/// One number from each stretch into which the boundaries can cut the line.
std::set<Term> sample_points(Context& ctx, Sort sort, std::span<const Boundary> boundaries) {
  std::set<Term> points;
  const Term one = ctx.constant(sort, 1);
  for (const auto& [atom, value] : boundaries) {
    points.insert({value, ctx.sub(value, one), ctx.add(value, one)});
    for (const Boundary& other : sort.is_real() ? boundaries : boundaries.first(0)) {
      if (other.value < value) points.insert(ctx.mul(ctx.real(Number(1) / 2), ctx.add(value, other.value)));
    }
  }
  return points;
}

}  // namespace

void Eliminator::spend(std::size_t steps) {
  constexpr std::size_t most_steps = 3'000'000;
  steps_ += steps;
  if (steps_ > most_steps) throw TooLarge();
}

std::vector<Term> Eliminator::parts_of(Term root) {
  std::vector<Term> parts = subterms(ctx_, {&root, 1});
  spend(parts.size());
  return parts;
}

/// Its arguments are folded already.
Term Eliminator::folded(Term term) {
  const std::span<const Term> arguments = ctx_.arguments(term);
  const Op op = ctx_.op(term);
  if (op == Op::And || op == Op::Or) return op == Op::And ? ctx_.all(arguments) : ctx_.any(arguments);
  if (op == Op::Not) return ctx_.negate(arguments[0]);
  if (op == Op::Ite) return ctx_.ite(arguments[0], arguments[1], arguments[2]);
  if (arguments.empty() || ctx_.is_quantifier(term)) return term;
  if (op == Op::Eq && arguments[0] == arguments[1]) return kTrue;
  if (std::ranges::all_of(arguments, [&](Term part) { return ctx_.is_constant(part); })) {
    const Valuation none;
    const std::optional<Value> value = Evaluator(ctx_, none).try_evaluate(term);
    return value ? ctx_.constant(ctx_.sort(term), *value) : term;
  }
  const std::optional<LinearSum> gap = difference_of(ctx_, term);
  if (!gap || !gap->coefficients.empty()) return term;
  return Term::truth(gap->constant == 0 ? op != Op::Lt : op != Op::Eq && gap->constant < 0);
}

Term Eliminator::substituted(Term formula, TermMap<Term> replacements) {
  TermMap<Term>& results = replacements;
  std::vector<Term> arguments;
  post_order(
      ctx_, formula, [&](Term term) { return results.contains(term); },
      [&](Term term) {
        spend(1);
        arguments.clear();
        for (const Term part : ctx_.arguments(term)) arguments.push_back(results.at(part));
        const bool stays = std::ranges::equal(arguments, ctx_.arguments(term));
        results.emplace(term, stays ? term : folded(ctx_.with_arguments(term, arguments)));
      });
  return results.at(formula);
}

/// By a truth table over its atoms, if they are few.
bool Eliminator::is_tautology(Term formula) {
  constexpr std::size_t most_atoms = 10;
  using Column = std::bitset<std::size_t{1} << most_atoms>;
  const std::vector<Term> leaves = atoms(ctx_, formula);
  spend(leaves.size());
  if (leaves.size() > most_atoms) return false;
  TermMap<Column> columns{{kTrue, ~Column()}, {kFalse, Column()}};
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    Column& column = columns[leaves[i]];
    for (std::size_t row = 0; row < column.size(); ++row) column[row] = (row >> i) % 2 == 1;
  }
  post_order(
      ctx_, formula, [&](Term term) { return columns.contains(term); },
      [&](Term term) {
        spend(1);
        const auto part = [&](std::size_t i) { return columns.at(ctx_.argument(term, i)); };
        Column result = part(0);
        switch (ctx_.op(term)) {
          case Op::Not: result.flip(); break;
          case Op::Ite: result = (part(0) & part(1)) | (~part(0) & part(2)); break;
          case Op::Xor: result ^= part(1); break;
          case Op::Eq: result ^= ~part(1); break;
          default:
            for (std::size_t i = 1; i < ctx_.arguments(term).size(); ++i)
              result = ctx_.op(term) == Op::And ? result & part(i) : result | part(i);
        }
        columns.emplace(term, result);
      });
  return columns.at(formula).all();
}

Term Eliminator::any(std::span<const Term> cases) {
  std::vector<std::vector<Term>> conjunctions;
  TermMap<std::size_t> uses;
  TermSet seen;
  for (const Term one : cases) {
    if (one.is_false() || !seen.insert(one).second) continue;
    for (const Term part : conjunctions.emplace_back(conjuncts(ctx_, one))) ++uses[part];
    spend(conjunctions.back().size());
  }
  if (conjunctions.empty()) return kFalse;
  const auto is_shared = [&](Term part) { return uses.at(part) == conjunctions.size(); };
  std::vector<Term> shared;
  std::ranges::copy_if(conjunctions[0], std::back_inserter(shared), is_shared);
  std::vector<Term> rests;
  for (std::vector<Term>& parts : conjunctions) {
    std::erase_if(parts, is_shared);
    rests.push_back(ctx_.all(parts));
  }
  if (const Term rest = ctx_.any(rests); !is_tautology(rest)) shared.push_back(rest);
  return ctx_.all(shared);
}

/// Formulas without the variable, of which one holds exactly if some value satisfies `formula`.
std::optional<std::vector<Term>> Eliminator::cases_of(Term variable, Term formula, int depth) {
  constexpr std::uint64_t few_values = 16;
  const Sort sort = ctx_.sort(variable);
  const std::vector<Term> parts = parts_of(formula);
  const TermSet readers = readers_of(ctx_, parts, variable);
  const auto at = [&](Term value) { return substituted(formula, {{variable, value}}); };
  for (const Term part : conjuncts(ctx_, formula)) {
    if (ctx_.op(part) != Op::Eq || !readers.contains(part)) continue;
    if (const auto defined = boundary_of(ctx_, part, variable, readers))
      return std::vector{at(defined->value)};
  }
  std::vector<Term> cases;
  const std::optional<std::uint64_t> size = sort.cardinality();
  if (size && *size <= few_values && !sort.is_array() && !sort.is_float()) {
    for (std::uint64_t i = 0; i < *size; ++i)
      cases.push_back(at(ctx_.constant(sort, static_cast<std::int64_t>(i))));
    return cases;
  }

  std::vector<Boundary> boundaries;
  for (const Term atom : atoms(ctx_, formula)) {
    if (!readers.contains(atom)) continue;
    if (depth < kDeepest && sort.is_numeric() && cancels(ctx_, atom, readers)) {
      const Term rest = substituted(atom, {{variable, ctx_.constant(sort, 0)}});
      return std::vector{exists_one(variable, substituted(formula, {{atom, rest}}), depth + 1)};
    }
    const auto boundary = boundary_of(ctx_, atom, variable, readers);
    if (!boundary) return std::nullopt;
    boundaries.push_back(*boundary);
  }
  if (std::ranges::any_of(boundaries, [&](const Boundary& one) { return ctx_.op(one.atom) != Op::Eq; })) {
    spend(boundaries.size() * boundaries.size());
    for (const Term point : sample_points(ctx_, sort, boundaries)) cases.push_back(at(point));
    return cases;
  }
  if (size && *size <= boundaries.size()) return std::nullopt;
  TermMap<Term> all_differ;
  for (const auto& [atom, value] : boundaries) {
    cases.push_back(at(value));
    all_differ.emplace(atom, kFalse);
  }
  cases.push_back(substituted(formula, std::move(all_differ)));
  return cases;
}

Term Eliminator::exists_one(Term variable, Term formula, int depth) {
  const TermSet readers = readers_of(ctx_, parts_of(formula), variable);
  if (!readers.contains(formula)) return formula;
  std::vector<Term> apart;
  std::vector<Term> bound;
  for (const Term part : conjuncts(ctx_, formula)) {
    const Term atom = ctx_.op(part) == Op::Not ? ctx_.argument(part, 0) : part;
    (readers.contains(atom) ? bound : apart).push_back(part);
  }
  const Term body = ctx_.all(bound);
  std::optional<std::vector<Term>> cases;
  if (const std::vector<Term> excluded = conjuncts(ctx_, ctx_.negate(body));
      excluded.size() > 1 && depth < kDeepest) {
    cases.emplace();
    for (const Term one : excluded) cases->push_back(exists_one(variable, ctx_.negate(one), depth + 1));
  } else {
    cases = cases_of(variable, body, depth);
  }
  apart.push_back(cases ? any(*cases) : quantify(ctx_, Op::Exists, {&variable, 1}, body));
  return ctx_.all(apart);
}

/// Each variable is eliminated from just the conjuncts that have it.
Term Eliminator::exists(std::span<const Term> variables, Term formula) {
  if (variables.empty()) return formula;
  std::vector<Term> parts;
  TermMap<std::vector<std::size_t>> places;
  const auto add = [&](Term conjunction) {
    for (const Term part : conjuncts(ctx_, conjunction)) {
      for (const Term leaf : parts_of(part)) {
        if (ctx_.is_variable(leaf)) places[leaf].push_back(parts.size());
      }
      parts.push_back(part);
    }
  };
  add(formula);
  for (const Term variable : variables) {
    std::vector<Term> bound;
    for (const std::size_t place : places[variable]) bound.push_back(std::exchange(parts[place], kTrue));
    add(exists_one(variable, ctx_.all(bound), 0));
  }
  return ctx_.all(parts);
}

}  // namespace hone::detail
