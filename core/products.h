#pragma once

#include <span>
#include <vector>

#include "hone/core/transition_system.h"
#include "hone/core/walk.h"

namespace hone {

/// The multiplications and divisions of wide bit-vectors of which the terms have several of a kind, operands
/// first. A SAT solver can hardly show two of them equal, even where their operands are.
std::vector<Term> rival_products(const Context& ctx, std::span<const Term> roots);

/// Those of a circuit that are functions of its state.
std::vector<Term> rival_products(const Context& ctx, const TransitionSystem& circuit);

/// Makes each of some products an arbitrary function of its operands (Ackermann's reduction). It is the value
/// of an earlier one with the same operands, or else a variable of its own.
class ProductAbstraction {
 public:
  /// The products have their operands first.
  ProductAbstraction(Context& ctx, std::span<const Term> products);

  Term operator()(Term term) { return change_(term); }
  /// In the order of the products. With their values, each term has its true one.
  const std::vector<Term>& variables() const { return variables_; }

 private:
  std::vector<Term> variables_;
  Substitution change_;
};

}  // namespace hone
