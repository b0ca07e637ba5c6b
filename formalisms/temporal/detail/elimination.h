#pragma once

#include <span>
#include <stdexcept>

#include "hone/core/walk.h"

namespace hone::detail {

/// Exact rewriting of formulas without a solver, for a reader. What it cannot eliminate stays quantified.
class Eliminator {
 public:
  /// Thrown once all calls together have taken too long.
  struct TooLarge : std::exception {};

  explicit Eliminator(Context& ctx) : ctx_(ctx) {}

  /// With the replacements made at once, and with what has become constant worked out.
  Term substituted(Term formula, TermMap<Term> replacements);
  /// The disjunction, with what the cases share factored out, and `true` for what covers every case.
  Term any(std::span<const Term> cases);
  Term exists(std::span<const Term> variables, Term formula);

 private:
  void spend(std::size_t steps);
  std::vector<Term> parts_of(Term root);
  Term folded(Term term);
  bool is_tautology(Term formula);
  Term exists_one(Term variable, Term formula, int depth);
  std::optional<std::vector<Term>> cases_of(Term variable, Term formula, int depth);

  Context& ctx_;
  std::size_t steps_ = 0;
};

}  // namespace hone::detail
