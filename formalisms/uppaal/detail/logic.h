#pragma once

#include "hone/formalisms/uppaal/detail/storage.h"

namespace hone::detail::uppaal {

struct Formula {
  Term term = kTrue;
  /// It reads a clock or `deadlock`, which no statement may test.
  bool timed = false;
  /// In each discrete state it comes to one conjunction of clock constraints.
  bool convex = true;
  bool negation_convex = true;
};

Formula negated(Context& ctx, const Formula& formula);

ClockSum as_clock_sum(const Code& code, const Integer& value);
ClockSum add_clocks(Code& code, const ClockSum& a, const ClockSum& b, bool subtracts, const Token& at);
Formula compare_clocks(Code& code, const Token& sign, const ClockSum& a, const ClockSum& b);

/// A fault that code has met and taken back, since it counts only for some values of the clocks. In
/// `x < 3 && a[i] == 0`, the index is no error while `x >= 3`.
struct HeldFault {
  Term condition;  ///< When it counts.
  Integer number;  ///< What the network's `fault` would be.
};

/// Runs `block` but holds its faults, which are those after the first `known` of the network.
HeldFault hold_faults(Code& code, Code::Block& block, std::size_t known);

/// `a && b && ...`, where the code of an operand runs only if those before it are true.
class Conjunction {
 public:
  /// Without `held`, a fault counts whatever the clocks before it are.
  Conjunction(Code& code, std::vector<HeldFault>* held) : code_(&code), held_(held) {}

  bool is_false() const { return is_false_; }
  void add(absl::FunctionRef<Formula()> build);
  Formula result() const;

 private:
  void run_if_true(Code::Block block, Formula& operand, bool may_absorb);

  Code* code_;
  std::vector<HeldFault>* held_;
  std::vector<Term> data_;
  std::vector<Formula> timed_;
  bool is_false_ = false;
};

}  // namespace hone::detail::uppaal
