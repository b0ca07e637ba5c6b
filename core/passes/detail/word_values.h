#pragma once

#include "hone/core/walk.h"

namespace hone::detail {

/// Writes terms over bit-vectors as terms over integers. A word becomes any integer that is congruent to it,
/// and is wrapped around only where its value is looked at.
class WordValues {
 public:
  /// Variables hold the signed reading, or the unsigned one.
  WordValues(Context& ctx, bool is_signed) : ctx_(ctx), is_signed_(is_signed) {}

  /// Makes the variable that stands for this one. Throws `Unsupported` on a sort that holds words.
  Term declare(Term variable);
  Term operator()(Term term);

  /// Those that were declared, and then one for each result that linear arithmetic cannot give.
  const std::vector<Term>& variables() const { return variables_; }
  const std::vector<Term>& ranges() const { return ranges_; }

 private:
  struct Word {
    Term term;
    Number low;
    Number high;
  };

  Word any_word(const std::string& name, std::uint32_t width);
  Word number(const Number& value) { return {ctx_.integer(value), value, value}; }
  Word sum(const Word& a, const Word& b) {
    return {ctx_.add(a.term, b.term), a.low + b.low, a.high + b.high};
  }
  Word times(const Word& word, const Number& factor);
  Word over(const Word& word, const Number& divisor);
  Word choice(Term condition, const Word& a, const Word& b);
  Word wrapped(const Word& word, const Number& low, const Number& size);
  Word reading(Term term, bool is_signed);
  std::optional<Word> word_of(Term term);
  std::optional<Word> by_constant(Op op, Term operand, const Number& constant);
  std::optional<Word> bitwise(Term term);
  Term other_of(Term term);

  Context& ctx_;
  bool is_signed_;
  TermMap<Word> words_;
  TermMap<Term> others_;
  std::vector<Term> variables_;
  std::vector<Term> ranges_;
};

/// The way back, for a formula over such variables. Its sums are made in words so wide that none overflows.
Term over_words(Context& ctx, Term formula, const TermMap<Term>& words, bool is_signed);

}  // namespace hone::detail
