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

/// See `TimedNetwork::HeldFault`.
struct HeldFault {
  Term condition;
  Integer number;
  /// Only conjunctions lie between it and the top, so the whole is false where it is met but does not count.
  bool is_conjunct = true;
};

/// Runs `block` but holds its faults, which are those after the first `known` of the network.
HeldFault hold_faults(Code& code, Code::Block& block, std::size_t known);

/// `a && b && ...`, where the code of an operand runs only if those before it are true.
class Conjunction {
 public:
  /// Without `held`, as in a statement, no operand may read a clock. From a fault that is held on, the
  /// operands count as false, or with `survives_faults` as true.
  Conjunction(Code& code, std::vector<HeldFault>* held, bool survives_faults)
      : code_(&code), held_(held), survives_faults_(survives_faults) {}

  bool is_false() const { return is_false_; }
  void add(absl::FunctionRef<Formula()> build);
  Formula result() const;

 private:
  void run_if_true(Code::Block block, Formula& operand, bool may_absorb);

  Code* code_;
  std::vector<HeldFault>* held_;

  bool survives_faults_;
  Term faults_met_ = kFalse;
  std::vector<Term> data_;
  std::vector<Formula> timed_;
  bool is_false_ = false;
};

}  // namespace hone::detail::uppaal
