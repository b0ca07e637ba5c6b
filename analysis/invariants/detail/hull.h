#pragma once

#include <optional>
#include <vector>

#include "hone/core/evaluator.h"
#include "hone/core/linear.h"
#include "hone/core/program.h"

namespace hone::detail {

/// The shapes of fact that are worth guessing about a program.
struct Templates {
  std::vector<Term> numbers;       ///< Variables of one sort, for equations and congruences.
  std::vector<Term> others;        ///< Variables that may keep one value.
  std::vector<LinearSum> sums;     ///< To be bounded from above.
  std::vector<Number> thresholds;  ///< The bounds to try, ascending.

  /// From the variables, and from the atoms and constants of a program of relations.
  static Templates of(Context& ctx, const Program& blocks);
};

/// The strongest conjunction of templates that holds in some states. Adding states weakens it only
/// finitely often.
class Hull {
 public:
  /// Of no states. The templates must outlive it.
  Hull(Context& ctx, const Templates& templates) : ctx_(&ctx), templates_(&templates) {}

  /// `state` gives the value of each variable.
  void add(Evaluator& state);
  /// An equation through a few arbitrary states can have so many large factors that a solver is lost.
  bool has_unwieldy_equation() const;
  void drop_unwieldy_equations();
  /// The conjuncts, equations first.
  std::vector<Term> facts() const;

 private:
  void start_from(Evaluator& state);
  void weaken_equations(Evaluator& state);

  Context* ctx_;
  const Templates* templates_;
  bool empty_ = true;
  std::vector<LinearSum> equations_;  // Each is zero.
  std::vector<Number> first_numbers_;
  std::vector<Number> strides_;  // Each divides the distance of a number from its first value.
  std::vector<std::optional<Value>> others_;
  std::vector<std::size_t> bounds_;  // Places among the thresholds.
};

}  // namespace hone::detail
