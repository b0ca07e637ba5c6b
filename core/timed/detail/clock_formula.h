#pragma once

#include <vector>

#include "hone/core/timed/detail/machine.h"
#include "hone/core/timed/detail/ranges.h"

namespace hone::detail {

using Conjunction = std::vector<ClockConstraint>;

/// A formula over data and clocks, compiled so that in any discrete state it comes to clock constraints.
class ClockFormula {
 public:
  /// One comparison, whatever its bound comes to.
  struct Atom {
    ClockConstraint shape;
    Range bounds;
  };

  ClockFormula(const Context& ctx, Machine& machine, Ranges& ranges, Term formula);

  /// In the machine's state, appends conjunctions whose union is where the formula holds.
  void expand(Machine& machine, std::vector<Conjunction>& cases) const;
  /// Whether it always comes to one conjunction, or to none.
  bool is_conjunctive() const { return conjunctive_; }
  /// For a conjunctive one: appends the constraints. False if the formula is false.
  bool append(Machine& machine, Conjunction& into) const {
    if (!fixed_) return append(root_, machine, into);
    for (const ClockConstraint& constraint : *fixed_) into.push_back(constraint);
    return true;
  }

  const std::vector<Atom>& atoms() const { return atoms_; }
  /// What it comes to in every state, if it reads no data and is one conjunction.
  const std::optional<Conjunction>& fixed() const { return fixed_; }

 private:
  struct Node {
    enum class Kind : std::uint8_t { Data, NegatedData, Atom, All, Any };

    Kind kind;
    Machine::Code code = {};
    Atom atom = {};
    std::vector<std::uint32_t> children = {};  ///< Those without clocks first.
  };
  class Builder;

  bool has_clocks(std::uint32_t node) const { return nodes_[node].kind > Node::Kind::NegatedData; }
  bool append(std::uint32_t node, Machine& machine, Conjunction& into) const;
  std::vector<Conjunction> cases_of(std::uint32_t node, Machine& machine) const;

  std::vector<Node> nodes_;
  std::vector<Atom> atoms_;
  std::uint32_t root_ = 0;
  bool conjunctive_ = true;
  std::optional<Conjunction> fixed_;  // If it reads no data, as most do.
};

/// Each conjunction of `a` with each of `b`. Throws `Unsupported` if there are too many.
std::vector<Conjunction> combined(const std::vector<Conjunction>& a, const std::vector<Conjunction>& b);

}  // namespace hone::detail
