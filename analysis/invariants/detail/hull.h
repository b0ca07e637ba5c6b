#pragma once

#include <optional>
#include <span>
#include <vector>

#include "hone/analysis/invariants/detail/templates.h"

namespace hone::detail {

/// The strongest conjunction of templates that holds in some states. Adding states weakens it only
/// finitely often.
class Hull {
 public:
  /// The values of the templates' `numbers`, and then of their `others`.
  using Sample = std::span<const Value>;

  /// The templates must outlive it.
  Hull(const Templates& templates, Sample first);

  /// Whether that weakened it.
  bool add(Sample sample);

  /// An equation through a few arbitrary states can have so many large factors that a solver is lost.
  bool has_unwieldy_equation() const;
  void drop_unwieldy_equations();

  /// The conjuncts, equations first.
  std::vector<Term> facts(Context& ctx) const;

 private:
  /// A factor for each number, and then a constant. The sum is zero.
  using Equation = std::vector<Number>;

  bool weaken_equations(Sample sample);
  void add_bounds(Context& ctx, std::vector<Term>& facts) const;

  const Templates* templates_;
  std::vector<Value> first_;
  std::vector<Equation> equations_;
  std::vector<Number> strides_;      // Each divides the distance of a number from its first value.
  std::vector<bool> unchanged_;      // For each of the others.
  std::vector<std::size_t> bounds_;  // Places among the thresholds.
};

}  // namespace hone::detail
