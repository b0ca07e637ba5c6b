#include "hone/formalisms/circuit/detail/btor2_operators.h"

#include <algorithm>

#include "hone/formalisms/detail/term_factory.h"

namespace hone::detail::btor2 {
namespace {

using In = std::span<const Term>;

std::uint32_t width_of(const Context& ctx, Term term) {
  if (ctx.sort(term).is_array()) throw SortError("this operator does not apply to an array");
  return std::max(ctx.sort(term).width(), 1U);
}

Term like(Context& ctx, Term term, const Number& value) { return ctx.bit_vector(width_of(ctx, term), value); }
Term is(Context& ctx, Term term, const Number& value) {
  return ctx.eq(as_word(ctx, term), like(ctx, term, value));
}

Term bit(Context& ctx, Term term, std::uint32_t place) {
  return as_value(ctx, ctx.make(Op::Extract, {as_word(ctx, term)}, {place, place}));
}

template <Op kOp>
Term plain(Context& ctx, In in, Indices numerals) {
  std::vector<Term> words;
  for (const Term operand : in) words.push_back(as_word(ctx, operand));
  return ctx.make(kOp, words, numerals);
}

template <Op kOp>
Term swapped(Context& ctx, In in, Indices /*numerals*/) {
  return plain<kOp>(ctx, std::array{in[1], in[0]}, {});
}

template <Op kOnBits, Op kOnWords>
Term logic(Context& ctx, In in, Indices /*numerals*/) {
  return ctx.sort(in[0]).is_bool() && ctx.sort(in[1]).is_bool() ? ctx.make(kOnBits, in)
                                                                : plain<kOnWords>(ctx, in, {});
}

template <auto kApply>
Term opposite(Context& ctx, In in, Indices numerals) {
  return inverted(ctx, kApply(ctx, in, numerals));
}

template <Op kOp>
Term extended(Context& ctx, In in, Indices numerals) {
  return numerals.first == 0 ? in[0] : plain<kOp>(ctx, in, numerals);
}

template <int kAmount>
Term stepped(Context& ctx, In in, Indices /*numerals*/) {
  return ctx.make(Op::BvAdd, {as_word(ctx, in[0]), like(ctx, in[0], kAmount)});
}

template <bool kLeft>
Term rotated(Context& ctx, In in, Indices /*numerals*/) {
  TermFactory factory(ctx, TermFactory::OpenResults::AsInCore);
  const Term word = as_word(ctx, in[0]);
  return kLeft ? factory.rotate_left(word, as_word(ctx, in[1]))
               : factory.rotate_right(word, as_word(ctx, in[1]));
}

/// Whether the result differs from that on operands of twice the width.
template <Op kOp, Op kExtension>
Term overflows(Context& ctx, In in, Indices /*numerals*/) {
  const Indices more{kOp == Op::BvMul ? width_of(ctx, in[0]) : 1};
  const auto wide = [&](Term term) { return ctx.make(kExtension, {as_word(ctx, term)}, more); };
  return ctx.negate(ctx.eq(wide(plain<kOp>(ctx, in, {})), ctx.make(kOp, {wide(in[0]), wide(in[1])})));
}

Term quotient_overflows(Context& ctx, In in, Indices /*numerals*/) {
  const Term is_least = is(ctx, in[0], Number::power_of_two(width_of(ctx, in[0]) - 1));
  return ctx.all({is_least, ctx.eq(as_word(ctx, in[1]), like(ctx, in[0], -1))});
}

Term parity(Context& ctx, In in, Indices /*numerals*/) {
  Term odd = bit(ctx, in[0], 0);
  for (std::uint32_t place = 1; place < width_of(ctx, in[0]); ++place)
    odd = ctx.make(Op::Xor, {odd, bit(ctx, in[0], place)});
  return odd;
}

Term equal(Context& ctx, In in, Indices /*numerals*/) { return ctx.eq(in[0], in[1]); }

constexpr auto kAnd = logic<Op::And, Op::BvAnd>;
constexpr auto kOr = logic<Op::Or, Op::BvOr>;
constexpr auto kXor = logic<Op::Xor, Op::BvXor>;

constexpr auto kOperators = std::to_array<Operator>({
    {"not", 1, [](Context& ctx, In in, Indices) { return inverted(ctx, in[0]); }},
    {"inc", 1, stepped<1>},
    {"dec", 1, stepped<-1>},
    {"neg", 1, plain<Op::BvNeg>},
    {"redand", 1, [](Context& ctx, In in, Indices) { return is(ctx, in[0], -1); }},
    {"redor", 1, [](Context& ctx, In in, Indices) { return ctx.negate(is(ctx, in[0], 0)); }},
    {"redxor", 1, parity},
    {"sext", 1, extended<Op::SignExtend>, 1},
    {"uext", 1, extended<Op::ZeroExtend>, 1},
    {"slice", 1, plain<Op::Extract>, 2},
    {"iff", 2, [](Context& ctx, In in, Indices) { return ctx.negate(ctx.make(Op::Xor, in)); }},
    {"implies", 2, [](Context& ctx, In in, Indices) { return ctx.implies(in[0], in[1]); }},
    {"eq", 2, equal},
    {"neq", 2, opposite<equal>},
    {"ult", 2, plain<Op::BvUlt>},
    {"ulte", 2, plain<Op::BvUle>},
    {"ugt", 2, swapped<Op::BvUlt>},
    {"ugte", 2, swapped<Op::BvUle>},
    {"slt", 2, plain<Op::BvSlt>},
    {"slte", 2, plain<Op::BvSle>},
    {"sgt", 2, swapped<Op::BvSlt>},
    {"sgte", 2, swapped<Op::BvSle>},
    {"and", 2, kAnd},
    {"or", 2, kOr},
    {"xor", 2, kXor},
    {"nand", 2, opposite<kAnd>},
    {"nor", 2, opposite<kOr>},
    {"xnor", 2, opposite<kXor>},
    {"rol", 2, rotated<true>},
    {"ror", 2, rotated<false>},
    {"sll", 2, plain<Op::BvShl>},
    {"srl", 2, plain<Op::BvLshr>},
    {"sra", 2, plain<Op::BvAshr>},
    {"add", 2, plain<Op::BvAdd>},
    {"sub", 2, plain<Op::BvSub>},
    {"mul", 2, plain<Op::BvMul>},
    {"udiv", 2, plain<Op::BvUdiv>},
    {"urem", 2, plain<Op::BvUrem>},
    {"sdiv", 2, plain<Op::BvSdiv>},
    {"srem", 2, plain<Op::BvSrem>},
    {"smod", 2, plain<Op::BvSmod>},
    {"uaddo", 2, overflows<Op::BvAdd, Op::ZeroExtend>},
    {"saddo", 2, overflows<Op::BvAdd, Op::SignExtend>},
    {"usubo", 2, plain<Op::BvUlt>},
    {"ssubo", 2, overflows<Op::BvSub, Op::SignExtend>},
    {"umulo", 2, overflows<Op::BvMul, Op::ZeroExtend>},
    {"smulo", 2, overflows<Op::BvMul, Op::SignExtend>},
    {"udivo", 2, [](Context& /*ctx*/, In /*in*/, Indices) { return kFalse; }},
    {"sdivo", 2, quotient_overflows},
    {"concat", 2, plain<Op::Concat>},
    {"read", 2, plain<Op::Select>},
    {"write", 3, plain<Op::Store>},
    {"ite", 3, [](Context& ctx, In in, Indices) { return ctx.ite(in[0], in[1], in[2]); }},
});

}  // namespace

Term as_word(Context& ctx, Term term) {
  if (!ctx.sort(term).is_bool()) return term;
  return ctx.ite(term, ctx.bit_vector(1, 1), ctx.bit_vector(1, 0));
}

Term as_value(Context& ctx, Term term) {
  if (ctx.sort(term) != Sort::bit_vector(1)) return term;
  return ctx.is_constant(term) ? Term::truth(ctx.value(term).is_true()) : ctx.eq(term, ctx.bit_vector(1, 1));
}

Term inverted(Context& ctx, Term term) {
  return ctx.sort(term).is_bool() ? ctx.negate(term) : ctx.make(Op::BvNot, {term});
}

const Operator* find_operator(std::string_view name) {
  const auto* found = std::ranges::find(kOperators, name, &Operator::name);
  return found == kOperators.end() ? nullptr : found;
}

}  // namespace hone::detail::btor2
