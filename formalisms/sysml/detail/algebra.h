#pragma once

#include <functional>
#include <set>

#include "hone/formalisms/sysml/datum.h"
#include "hone/formalisms/sysml/detail/problem.h"

namespace hone::sysml::detail {

/// Operations on data. They fold constants, keep track of dimensions and faults, and throw `Gap` on operands
/// of the wrong kind and `InputError` on mixed dimensions.
class Algebra {
 public:
  Algebra(Context& ctx, Problem& problem) : ctx_(ctx), problem_(problem) {}

  Context& ctx() const { return ctx_; }
  Problem& problem() const { return problem_; }

  /// Integers are made real where another operand is.
  Term make(Op op, std::vector<Term> operands);
  Term real(Term number);
  Term ite(Term condition, Term then, Term otherwise);
  Term all(std::initializer_list<Term> formulas) { return ctx_.all(formulas); }
  Term any(std::initializer_list<Term> formulas) { return ctx_.any(formulas); }
  Term constant(const Number& value) { return value.is_integer() ? ctx_.integer(value) : ctx_.real(value); }
  Term is(Term number, const Number& value) { return make(Op::Eq, {number, constant(value)}); }
  std::optional<Number> known(const Datum& datum) const;

  /// Gives a fault its message.
  Term hazard(Term condition, const Span& at, const std::string& what);
  void note(const Gap& gap);
  /// Notes it, and returns the fault of a configuration that runs into it.
  Term fault_of(const Gap& gap);
  /// Notes it, and returns a fault that never occurs, but keeps what depends on it from being proven.
  Term caveat(const Gap& gap);
  /// Notes it, and keeps every check from being proven.
  void doubt(const Gap& gap) { doubts_ = any({doubts_, caveat(gap)}); }
  Term doubts() const { return doubts_; }
  /// How often a gap has been noted, also one that was known.
  std::size_t gaps_met() const { return gaps_met_; }
  /// The fault without those that come from gaps.
  Term without_gaps(Term fault);

  /// One value. A sequence of equal items, such as the masses of four equal motors, is that item.
  /// A sequence whose length is open has a fault where that is not 1.
  Datum single(Datum datum, const Span& at);
  Datum expect(Datum::Kind kind, Datum datum, const Span& at);
  static std::vector<Datum> items_of(const Datum& datum);
  Datum sequence(const std::vector<Datum>& parts);
  Datum choose(Term condition, Datum then, Datum otherwise, const Span& at);

  Datum sum(std::vector<Datum> numbers, const Span& at);
  Datum negative(Datum number);
  Datum times(const Datum& a, const Datum& b);
  Datum divide(const Datum& a, const Datum& b, const Span& at);
  Datum remainder(Datum a, Datum b, const Span& at);
  Datum power(const Datum& base, const Datum& exponent, const Span& at);
  Datum floor(Datum number);
  Datum apply(Function function, Datum x, const Span& at);
  /// `op` is `Le`, `Lt` or `Eq`.
  Datum compare(Op op, Datum a, Datum b, const Span& at);
  Datum equal(const Datum& a, const Datum& b, const Span& at);
  /// Says whether two structured values are equal, which takes the values of their attributes.
  using Comparison = std::function<Datum(Instance&, Instance&, const Span&)>;
  void compare_structures_by(Comparison comparison) { compare_structures_ = std::move(comparison); }

  Datum size(const Datum& sequence);
  /// Counted from 1.
  Datum item_at(const Datum& sequence, const Datum& index, const Span& at);
  /// Gives both the same dimension, where that is allowed.
  void align(Datum& a, Datum& b, const Span& at) const;

 private:
  Term flag(const std::string& message);
  Term opaque(Function function, Term x, Term y);
  Datum equal_objects(Instance& a, Instance& b, const Span& at);
  Datum equal_sequences(const Datum& a, const Datum& b, const Span& at);

  Context& ctx_;
  Problem& problem_;
  std::map<std::string, Term> gap_flags_;
  std::map<std::string, Term> caveats_;
  std::set<std::string> noted_;
  std::size_t gaps_met_ = 0;
  Term doubts_ = kFalse;
  Comparison compare_structures_;
};

}  // namespace hone::sysml::detail
