#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "hone/solver/polynomial.h"
#include "hone/solver/solver.h"

namespace hone {

/// Whether the terms multiply or divide integers of which neither is a constant.
bool has_integer_products(const Context& ctx, std::span<const Term> terms);

/// Refutes formulas with products of integers by algebra, at which the solvers are unreliable.
///
/// A linear solver gets the formula with a variable for each product. Each of its models is answered by
/// lemmas of two kinds: that a product is the sum of monomials that it multiplies out to, on the branches
/// that the model takes; and that a multiple of a polynomial is zero if that is. All lemmas hold when the
/// variables stand for their products, so `Unsat` is right whichever of them are chosen.
class Linearisation {
 public:
  explicit Linearisation(Backend& backend) : ctx_(backend.ctx()), solver_(backend.make_solver()) {}

  /// `Sat` only says that there is a model of the linear formula which so many rounds of lemmas have left.
  Answer check(Term formula, int most_rounds = 60);
  /// Right after `Sat`: whether a part of the formula holds in that model.
  bool holds(Term part) { return (*model_)(linear(part)).is_true(); }

 private:
  /// What a term equals where the condition holds.
  struct Expansion {
    detail::Polynomial polynomial;
    Term condition = kTrue;
  };

  Term linear(Term term);
  Term product_of(std::vector<Term> factors);
  Term division_of(Op op, Term dividend, Term divisor);
  std::span<const Term> operands_of(Term term) const;
  std::vector<Term> parts_of(Term formula) const;
  Term sum_of(const detail::Polynomial& polynomial);

  Expansion expansion_of(Term term);
  Expansion expand(Term term);
  Expansion multiply_out(Term product, std::span<const Term> factors);
  std::vector<detail::Polynomial> zeros_among(std::span<const Term> terms);
  void add_multiples(std::span<const detail::Polynomial> zeros, std::vector<detail::Monomial> monomials);
  void find_lemmas(Term formula);
  void learn(Term lemma);

  Context& ctx_;
  std::unique_ptr<Solver> solver_;
  std::optional<Evaluator> model_;
  TermMap<Term> linear_;
  std::map<std::vector<Term>, Term> products_;  // By their sorted factors.
  TermMap<std::vector<Term>> factors_;
  std::map<std::pair<Term, Term>, std::pair<Term, Term>> divisions_;  // To the quotient and the remainder.
  TermMap<Expansion> expansions_;                                     // Under the model.
  std::vector<Term> definitions_;
  TermSet lemmas_;
  std::vector<Term> unsent_;
};

}  // namespace hone
