// The way back from `WordValues`.

#include <algorithm>

#include "hone/core/passes/detail/word_values.h"

namespace hone::detail {
namespace {

class WideWords {
 public:
  WideWords(Context& ctx, const TermMap<Term>& words, bool is_signed)
      : ctx_(ctx), words_(words), is_signed_(is_signed) {}

  Term of(Term formula) {
    for (const Term term : subterms(ctx_, {&formula, 1})) {
      std::vector<Term> in;
      for (const Term argument : ctx_.arguments(term)) in.push_back(plain_.at(argument));
      plain_[term] = words_.contains(term) ? as_integer(words_.at(term)) : ctx_.with_arguments(term, in);
      const bool is_on_words = std::ranges::all_of(
          ctx_.arguments(term), [&](Term part) { return ctx_.sort(part).is_bool() || wide_.contains(part); });
      if (const auto word = is_on_words ? on_words(term) : std::nullopt)
        (ctx_.sort(term).is_bool() ? plain_ : wide_)[term] = *word;
    }
    return plain_.at(formula);
  }

 private:
  Term as_integer(Term word) {
    const std::uint32_t width = ctx_.sort(word).width();
    const Term natural = ctx_.make(Op::BvToNat, {word});
    if (!is_signed_) return natural;
    return ctx_.ite(ctx_.make(Op::BvSlt, {word, ctx_.bit_vector(width, 0)}),
                    ctx_.sub(natural, ctx_.integer(Number::power_of_two(width))), natural);
  }

  std::uint32_t width(Term word) const { return ctx_.sort(word).width(); }
  Term widened(Term word, std::uint32_t bits) {
    if (width(word) == bits) return word;
    if (!ctx_.is_constant(word)) return ctx_.make(Op::SignExtend, {word}, {bits - width(word)});
    const Number half = Number::power_of_two(width(word) - 1);
    return ctx_.bit_vector(bits, (ctx_.value(word).number() + half).mod(2 * half) - half);
  }

  Term combined(Op op, Term a, Term b) {
    const bool grows = op == Op::BvAdd || op == Op::BvSub;
    const std::uint32_t bits =
        op == Op::BvMul ? width(a) + width(b) : std::max(width(a), width(b)) + (grows ? 1 : 0);
    return ctx_.make(op, {widened(a, bits), widened(b, bits)});
  }

  /// The integer in two's complement, or the comparison of such.
  std::optional<Term> on_words(Term term) {
    const auto in = ctx_.arguments(term);
    if (words_.contains(term))
      return is_signed_ ? words_.at(term) : ctx_.make(Op::ZeroExtend, {words_.at(term)}, {1});
    if (!ctx_.sort(in.empty() ? term : in.back()).is_int()) return std::nullopt;
    const auto word = [&](std::size_t i) { return wide_.at(in[i]); };
    const Op op = ctx_.op(term);
    switch (op) {
      case Op::Constant:
        return ctx_.bit_vector(static_cast<std::uint32_t>(ctx_.value(term).number().bit_length() + 1),
                               ctx_.value(term).number());
      case Op::Eq: return combined(Op::Eq, word(0), word(1));
      case Op::Le: return combined(Op::BvSle, word(0), word(1));
      case Op::Lt: return combined(Op::BvSlt, word(0), word(1));
      case Op::Neg: return combined(Op::BvSub, ctx_.bit_vector(1, 0), word(0));
      case Op::Ite: {
        const std::uint32_t bits = std::max(width(word(1)), width(word(2)));
        return ctx_.ite(plain_.at(in[0]), widened(word(1), bits), widened(word(2), bits));
      }
      case Op::Add:
      case Op::Sub:
      case Op::Mul: {
        Term total = word(0);
        for (std::size_t i = 1; i < in.size(); ++i)
          total = combined(op == Op::Add ? Op::BvAdd : op == Op::Sub ? Op::BvSub : Op::BvMul, total, word(i));
        return total;
      }
      case Op::Mod:
      case Op::IntDiv: break;
      default: return std::nullopt;
    }
    if (!ctx_.is_constant(in[1]) || ctx_.value(in[1]).number() <= 0) return std::nullopt;
    const Term rest = combined(Op::BvSmod, word(0), word(1));
    return op == Op::Mod ? rest : combined(Op::BvSdiv, combined(Op::BvSub, word(0), rest), word(1));
  }

  Context& ctx_;
  const TermMap<Term>& words_;
  bool is_signed_;
  TermMap<Term> plain_;  // With the sort that the term has.
  TermMap<Term> wide_;
};

}  // namespace

Term over_words(Context& ctx, Term formula, const TermMap<Term>& words, bool is_signed) {
  return WideWords(ctx, words, is_signed).of(formula);
}

}  // namespace hone::detail
