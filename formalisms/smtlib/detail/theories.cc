#include "hone/formalisms/smtlib/detail/theories.h"

#include <algorithm>
#include <array>

#include <absl/strings/str_cat.h>

#include "hone/formalisms/detail/messages.h"

namespace hone::detail::smtlib {
namespace {

constexpr std::uint8_t kMany = OperatorInfo::kMany;
constexpr std::size_t kMaxDistinctOperands = 2000;

constexpr std::array kChainable{Op::Eq, Op::Le, Op::Lt, Op::FpEq, Op::FpLe, Op::FpLt};
constexpr std::array kLeftAssociative{Op::Xor,   Op::Sub,   Op::IntDiv, Op::RealDiv, Op::BvAnd, Op::BvOr,
                                      Op::BvXor, Op::BvAdd, Op::BvSub,  Op::BvMul,   Op::Concat};

bool is_among(std::span<const Op> ops, Op op) { return std::ranges::find(ops, op) != ops.end(); }

Term chain(TermFactory& terms, Op op, std::span<const Term> operands) {
  std::vector<Term> links;
  for (std::size_t i = 0; i + 1 < operands.size(); ++i)
    links.push_back(terms.make(op, operands.subspan(i, 2)));
  return terms.ctx().all(links);
}

template <Op Comparison>
Term reversed(TermFactory& terms, const Call& call) {
  terms.promote_alike(call.operands);
  std::ranges::reverse(call.operands);
  return chain(terms, Comparison, call.operands);
}

template <Op Operator>
Term complemented(TermFactory& terms, const Call& call) {
  return terms.make(Op::BvNot, {terms.make(Operator, call.operands)});
}

template <Op Operator>
Term renamed(TermFactory& terms, const Call& call) {
  return terms.make(Operator, call.operands, {call.indices.empty() ? 0 : call.indices[0]});
}

Term implication(TermFactory& terms, const Call& call) {
  for (Term& premise : call.operands.first(call.operands.size() - 1)) premise = terms.ctx().negate(premise);
  return terms.ctx().any(call.operands);
}

Term distinct(TermFactory& terms, const Call& call) {
  if (call.operands.size() > kMaxDistinctOperands) {
    throw std::length_error(absl::StrCat("'distinct' takes at most ", kMaxDistinctOperands, " arguments"));
  }
  Context& ctx = terms.ctx();
  terms.promote_alike(call.operands);
  std::vector<Term> pairs;
  for (std::size_t i = 0; i < call.operands.size(); ++i) {
    for (const Term other : call.operands.subspan(i + 1))
      pairs.push_back(ctx.negate(ctx.eq(call.operands[i], other)));
  }
  return ctx.all(pairs);
}

Term absolute(TermFactory& terms, const Call& call) {
  Context& ctx = terms.ctx();
  const Term x = call.operands[0];
  return ctx.ite(ctx.lt(x, terms.promote(ctx.integer(0), ctx.sort(x))), terms.make(Op::Neg, {x}), x);
}

Term divisible(TermFactory& terms, const Call& call) {
  if (call.indices[0] == 0) throw SortError("the divisor must be positive");
  Context& ctx = terms.ctx();
  return ctx.eq(terms.make(Op::Mod, {call.operands[0], ctx.integer(call.indices[0])}), ctx.integer(0));
}

Term is_integer(TermFactory& terms, const Call& call) {
  const Term x = terms.promote(call.operands[0], Sort::real());
  return terms.ctx().eq(terms.make(Op::ToReal, {terms.make(Op::ToInt, {x})}), x);
}

std::uint32_t width_of(const Context& ctx, Term bits) {
  if (!ctx.sort(bits).is_bit_vector())
    throw SortError("expected a bit-vector, not " + ctx.sort(bits).to_string());
  return ctx.sort(bits).width();
}

Term compare_bits(TermFactory& terms, const Call& call) {
  Context& ctx = terms.ctx();
  const Term difference = terms.make(Op::BvXor, call.operands);
  return ctx.ite(ctx.eq(difference, ctx.bit_vector(width_of(ctx, difference), 0)), ctx.bit_vector(1, 1),
                 ctx.bit_vector(1, 0));
}

Term repeat(TermFactory& terms, const Call& call) {
  if (call.indices[0] == 0) throw SortError("'repeat' needs at least one copy");
  const Sort whole =
      Sort::bit_vector(std::uint64_t{width_of(terms.ctx(), call.operands[0])} * call.indices[0]);
  Term result = call.operands[0];
  while (terms.ctx().sort(result) != whole) result = terms.make(Op::Concat, {result, call.operands[0]});
  return result;
}

template <Term (TermFactory::*Rotate)(Term, Term)>
Term rotation(TermFactory& terms, const Call& call) {
  const std::uint32_t width = width_of(terms.ctx(), call.operands[0]);
  const Term amount =
      call.indices.empty() ? call.operands[1] : terms.ctx().bit_vector(width, call.indices[0] % width);
  return (terms.*Rotate)(call.operands[0], amount);
}

Term is_positive(TermFactory& terms, const Call& call) {
  return terms.ctx().negate(
      terms.ctx().any({terms.make(Op::FpIsNan, call.operands), terms.make(Op::FpIsNegative, call.operands)}));
}

Term conditional(TermFactory& terms, const Call& call) {
  terms.promote_alike(call.operands.subspan(1));
  return terms.make(Op::Ite, call.operands);
}

/// Z3's bounds on how many formulas hold. The first index is the bound, and any others are weights.
template <Op Comparison, bool kIsLowerBound>
Term pseudo_boolean(TermFactory& terms, const Call& call) {
  Context& ctx = terms.ctx();
  std::vector<Term> summands{ctx.integer(0)};
  for (const Term formula : call.operands) {
    const std::uint32_t weight = call.indices.size() == 1 ? 1 : call.indices[summands.size()];
    summands.push_back(ctx.make(Op::Ite, {formula, ctx.integer(weight), ctx.integer(0)}));
  }
  const Term sum = ctx.make(Op::Add, summands);
  const Term bound = ctx.integer(call.indices[0]);
  return kIsLowerBound ? ctx.make(Comparison, {bound, sum}) : ctx.make(Comparison, {sum, bound});
}

Term remainder(TermFactory& terms, const Call& call) {
  return terms.remainder(call.operands[0], call.operands[1]);
}
Term float_literal(TermFactory& terms, const Call& call) {
  return terms.float_of_fields(call.operands[0], call.operands[1], call.operands[2]);
}

/// Takes integers as reals where the operator needs them.
void promote_operands(TermFactory& terms, Op op, std::span<Term> operands) {
  if (op == Op::RealDiv || op == Op::ToInt) {
    for (Term& operand : operands) operand = terms.promote(operand, Sort::real());
  } else if (op != Op::Select && op != Op::Store) {
    terms.promote_alike(operands);
  } else if (const Sort array = terms.ctx().sort(operands[0]); array.is_array()) {
    operands[1] = terms.promote(operands[1], array.index());
    if (op == Op::Store) operands[2] = terms.promote(operands[2], array.element());
  }
}

bool takes_count(const OperatorInfo& row, std::size_t count) {
  if (row.arity == kMany) return count > 0 || row.op == Op::And || row.op == Op::Or;
  return count == row.arity ||
         (count > 2 && (is_among(kChainable, row.op) || is_among(kLeftAssociative, row.op)));
}

Term apply_row(TermFactory& terms, const OperatorInfo& row, const Call& call) {
  const auto index = [&](std::size_t i) { return i < call.indices.size() ? call.indices[i] : 0; };
  const std::span<Term> operands = call.operands;
  promote_operands(terms, row.op, operands);
  if (row.op == Op::ToReal && terms.ctx().sort(operands[0]).is_real()) return operands[0];
  if (row.op == Op::Not) return terms.ctx().negate(operands[0]);
  if (row.op == Op::And) return terms.ctx().all(operands);
  if (row.op == Op::Or) return terms.ctx().any(operands);
  if (row.arity == kMany && operands.size() == 1 && terms.ctx().sort(operands[0]).is_numeric())
    return operands[0];
  if (is_among(kChainable, row.op)) return chain(terms, row.op, operands);
  if (!is_among(kLeftAssociative, row.op)) {
    return terms.make(row.op, operands, {index(0), index(1), call.rounding.value_or(Rounding::NearestEven)});
  }
  Term result = operands[0];
  for (const Term operand : operands.subspan(1)) result = terms.make(row.op, {result, operand});
  return result;
}

bool converts_number_to_float(const Context& ctx, const Call& call) {
  return call.name == "to_fp" && call.rounding && call.indices.size() == 2 && call.operands.size() == 1 &&
         ctx.sort(call.operands[0]).is_numeric();
}

[[noreturn]] void refuse(const Context& ctx, const Call& call) {
  constexpr std::size_t most_shown = 6;
  std::string listed = call.rounding ? "RoundingMode" : "";
  for (const Term operand : call.operands.first(std::min(call.operands.size(), most_shown))) {
    absl::StrAppend(&listed, listed.empty() ? "" : ", ", ctx.sort(operand).to_string());
  }
  if (call.operands.size() > most_shown) listed += ", ...";
  const std::string indices = call.indices.empty() ? "" : " with these indices";
  throw SortError(absl::StrCat(in_quotes(call.name), indices, " does not apply to ",
                               listed.empty() ? "nothing" : listed));
}

}  // namespace

struct Theories::Derived {
  std::string_view name;
  std::uint8_t arity;
  Term (*build)(TermFactory& terms, const Call& call);
  std::uint8_t index_count = 0;  ///< `kMany` is one more than there are operands.
};

std::span<const Theories::Derived> Theories::derived_functions() {
  static constexpr auto kDerived = std::to_array<Derived>({
      {"=>", kMany, implication},
      {"implies", kMany, implication},
      {"iff", 2, renamed<Op::Eq>},
      {"if", 3, conditional},
      {"at-most", kMany, pseudo_boolean<Op::Le, false>, 1},
      {"at-least", kMany, pseudo_boolean<Op::Le, true>, 1},
      {"pble", kMany, pseudo_boolean<Op::Le, false>, kMany},
      {"pbge", kMany, pseudo_boolean<Op::Le, true>, kMany},
      {"pbeq", kMany, pseudo_boolean<Op::Eq, false>, kMany},
      {"distinct", kMany, distinct},
      {">", kMany, reversed<Op::Lt>},
      {">=", kMany, reversed<Op::Le>},
      {"abs", 1, absolute},
      {"rem", 2, remainder},
      {"divisible", 1, divisible, 1},
      {"is_int", 1, is_integer},
      {"bvugt", 2, reversed<Op::BvUlt>},
      {"bvuge", 2, reversed<Op::BvUle>},
      {"bvsgt", 2, reversed<Op::BvSlt>},
      {"bvsge", 2, reversed<Op::BvSle>},
      {"bvnand", 2, complemented<Op::BvAnd>},
      {"bvnor", 2, complemented<Op::BvOr>},
      {"bvxnor", 2, complemented<Op::BvXor>},
      {"bvcomp", 2, compare_bits},
      {"repeat", 1, repeat, 1},
      {"rotate_left", 1, rotation<&TermFactory::rotate_left>, 1},
      {"rotate_right", 1, rotation<&TermFactory::rotate_right>, 1},
      {"ext_rotate_left", 2, rotation<&TermFactory::rotate_left>},
      {"ext_rotate_right", 2, rotation<&TermFactory::rotate_right>},
      {"bv2int", 1, renamed<Op::BvToNat>},
      {"ubv_to_int", 1, renamed<Op::BvToNat>},
      {"int_to_bv", 1, renamed<Op::IntToBv>, 1},
      {"nat2bv", 1, renamed<Op::IntToBv>, 1},
      {"fp", 3, float_literal},
      {"fp.gt", kMany, reversed<Op::FpLt>},
      {"fp.geq", kMany, reversed<Op::FpLe>},
      {"fp.isPositive", 1, is_positive},
  });
  return kDerived;
}

std::optional<Rounding> rounding_named(std::string_view name) {
  constexpr std::array<std::string_view, 5> long_names{"roundNearestTiesToEven", "roundNearestTiesToAway",
                                                       "roundTowardPositive", "roundTowardNegative",
                                                       "roundTowardZero"};
  const auto* found = std::ranges::find(long_names, name);
  return found == long_names.end() ? parse_rounding(name) : static_cast<Rounding>(found - long_names.begin());
}

Theories::Theories(TermFactory& terms) : terms_(&terms) {
  for (const OperatorInfo& row : operators()) {
    if (row.type != nullptr && row.evaluate != nullptr) rows_[row.name].push_back(&row);
  }
  for (const Derived& derived : derived_functions()) derived_.emplace(derived.name, &derived);
}

bool Theories::rounds(std::string_view name) const {
  const auto found = rows_.find(name);
  return found != rows_.end() && std::ranges::any_of(found->second, &OperatorInfo::rounds);
}

std::optional<Term> Theories::apply(const Call& call) const {
  Context& ctx = terms_->ctx();
  const std::size_t count = call.operands.size();
  if (const auto found = derived_.find(call.name); found != derived_.end()) {
    const Derived& derived = *found->second;
    const std::size_t fewest = derived.index_count == 0 ? 2 : 1;
    const bool counted = derived.arity == kMany ? count >= fewest : count == derived.arity;
    if (!counted || call.indices.size() != (derived.index_count == kMany ? count + 1 : derived.index_count))
      refuse(ctx, call);
    return derived.build(*terms_, call);
  }
  if (converts_number_to_float(ctx, call)) {
    if (!ctx.is_constant(call.operands[0])) return std::nullopt;
    const Sort format = Sort::floating(call.indices[0], call.indices[1]);
    const Rounding rounding = call.rounding.value_or(Rounding::NearestEven);
    return ctx.constant(format, Float::round(format, ctx.value(call.operands[0]).number(), rounding).bits());
  }
  for (const OperatorInfo* row : rows_.at(call.name)) {
    if (!takes_count(*row, count) || call.indices.size() != row->index_count) continue;
    if (row->rounds != call.rounding.has_value()) continue;
    // Only the sort of the operand tells this conversion from the one of a bit-vector.
    if (row->op == Op::FpToFp && !ctx.sort(call.operands[0]).is_float()) continue;
    return apply_row(*terms_, *row, call);
  }
  refuse(ctx, call);
}

}  // namespace hone::detail::smtlib
