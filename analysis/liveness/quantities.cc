#include "hone/analysis/liveness/quantities.h"

#include <algorithm>

#include "hone/core/simplifier.h"
#include "hone/solver/projection.h"

namespace hone::detail {
namespace {

Term read_through(Context& ctx, Term array, Term index) {
  TermMap<Term> cells;
  const auto is_done = [&](Term term) { return ctx.sort(term) != ctx.sort(array) || cells.contains(term); };
  post_order(ctx, array, is_done, [&](Term term) {
    const auto in = ctx.arguments(term);
    const Op op = ctx.op(term);
    const Term cell = op == Op::Store ? ctx.ite(simplify(ctx, ctx.eq(in[1], index)), in[2], cells.at(in[0]))
                      : op == Op::Ite ? ctx.ite(in[0], cells.at(in[1]), cells.at(in[2]))
                      : op == Op::ConstArray ? in[0]
                                             : ctx.make(Op::Select, {term, index});
    cells.emplace(term, cell);
  });
  return cells.at(array);
}

/// The bit-vectors that are compared or extended as signed numbers, and all that they are computed from.
TermSet read_as_signed(const Context& ctx, std::span<const Term> terms) {
  std::vector<Term> uses;
  std::ranges::copy_if(terms, std::back_inserter(uses),
                       [&](Term term) { return ctx.op(term) == Op::BvSlt || ctx.op(term) == Op::BvSle; });
  uses = subterms(ctx, uses);
  return {uses.begin(), uses.end()};
}

Term widened(Context& ctx, const Quantity& quantity, std::uint32_t width) {
  const auto& [term, is_signed] = quantity;
  return ctx.sort(term).is_bool() ? ctx.ite(term, ctx.bit_vector(width, 1), ctx.bit_vector(width, 0))
                                  : ctx.make(is_signed ? Op::SignExtend : Op::ZeroExtend, {term},
                                             {width - ctx.sort(term).width()});
}

}  // namespace

Term Quantity::number(Context& ctx) const {
  const Sort sort = ctx.sort(term);
  if (sort.is_bool()) return ctx.ite(term, ctx.integer(1), ctx.integer(0));
  if (!sort.is_bit_vector()) return term;
  const Term plain = ctx.make(Op::BvToNat, {term});
  return is_signed ? ctx.ite(ctx.make(Op::BvSlt, {term, ctx.constant(sort, 0)}),
                             ctx.sub(plain, ctx.integer(Number::power_of_two(sort.width()))), plain)
                   : plain;
}

std::optional<std::pair<Number, Number>> Quantity::range(const Context& ctx) const {
  const Sort sort = ctx.sort(term);
  if (sort.is_numeric()) return std::nullopt;
  const Number count = Number::power_of_two(sort.is_bool() ? 1 : sort.width());
  const Number least = is_signed ? -count / 2 : 0;
  return std::pair(least, least + count - 1);
}

Term without_stores(Context& ctx, Term term) {
  TermMap<Term> results;
  const Term root = simplify(ctx, term);
  post_order(
      ctx, root, [&](Term part) { return results.contains(part); },
      [&](Term part) {
        std::vector<Term> in;
        for (const Term argument : ctx.arguments(part)) in.push_back(results.at(argument));
        const Term result = in.empty()                   ? part
                            : ctx.op(part) == Op::Select ? read_through(ctx, in[0], in[1])
                                                         : ctx.with_arguments(part, in);
        results.emplace(part, result);
      });
  return simplify(ctx, results.at(root));
}

std::vector<Term> steering_state(const Context& ctx, const Round& round) {
  std::vector<Term> terms{round.relation.guard()};
  std::vector<Term> variables = variables_of(ctx, terms);
  for (std::size_t known = 0; std::exchange(known, variables.size()) != variables.size();) {
    for (const auto& [variable, value] : round.relation.updates()) {
      if (std::ranges::binary_search(variables, variable)) terms.push_back(value);
    }
    variables = variables_of(ctx, terms);
  }
  std::erase_if(variables,
                [&](Term variable) { return std::ranges::count(round.relation.locals(), variable) > 0; });
  return variables;
}

std::vector<Quantity> quantities_of(Context& ctx, const Round& round) {
  Evaluator model(ctx, round.values);
  const std::vector<Term> state = steering_state(ctx, round);
  std::vector<Term> terms = implicant(ctx, std::array{without_stores(ctx, round.relation.guard())}, model);
  for (const auto& [variable, value] : round.relation.updates()) {
    if (std::ranges::binary_search(state, variable) && ctx.sort(variable).is_scalar())
      terms.push_back(without_stores(ctx, value));
  }
  terms.insert(terms.end(), state.begin(), state.end());
  terms = subterms(ctx, terms);
  std::ranges::sort(terms);
  const TermSet signed_ones = read_as_signed(ctx, terms);
  std::vector<Quantity> quantities;
  for (const Term term : terms) {
    const Sort sort = ctx.sort(term);
    if ((!ctx.is_variable(term) && ctx.op(term) != Op::Select) ||
        !std::ranges::includes(state, variables_of(ctx, term)))
      continue;
    if (sort.is_enum()) {
      quantities.push_back({ctx.eq(term, ctx.constant(sort, model(term)))});
    } else if (sort.is_numeric() || sort.is_bool() || sort.is_bit_vector()) {
      quantities.push_back({term, sort.is_bit_vector() && signed_ones.contains(term)});
    }
  }
  return quantities;
}

Term as_rank(Context& ctx, std::span<const Quantity> quantities, std::span<const Number> factors,
             const Number& constant) {
  LinearSum sum{{}, constant};
  Number reach = constant.abs();
  Sort sort = Sort::integer();
  bool is_finite = true;
  for (std::size_t i = 0; i < quantities.size(); ++i) {
    if (factors[i] == 0) continue;
    const auto range = quantities[i].range(ctx);
    is_finite = is_finite && range;
    if (range) reach += factors[i].abs() * (range->second - range->first);
    if (ctx.sort(quantities[i].term).is_real()) sort = Sort::real();
  }
  const auto width = static_cast<std::uint32_t>(reach.bit_length() + 1);
  Term word = ctx.bit_vector(width, constant);
  for (std::size_t i = 0; i < quantities.size(); ++i) {
    if (factors[i] == 0) continue;

    const Term number = quantities[i].number(ctx);
    sum.add(ctx.sort(number) == sort ? number : ctx.make(Op::ToReal, {number}), factors[i]);
    if (!is_finite) continue;
    Term wide = widened(ctx, quantities[i], width);
    if (factors[i].abs() != 1) wide = ctx.make(Op::BvMul, {ctx.bit_vector(width, factors[i].abs()), wide});
    word = ctx.make(factors[i] > 0 ? Op::BvAdd : Op::BvSub, {word, wide});
  }
  const bool has_words = std::ranges::any_of(
      quantities, [&](const Quantity& each) { return ctx.sort(each.term).is_bit_vector(); });
  return is_finite && has_words ? word : sum.to_term(ctx, sort);
}

}  // namespace hone::detail
