#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "hone/core/program.h"

namespace hone::detail::xsts {

/// A statement that may hold loops without fixed bounds. No `Stmt` can, so those take locations and edges.
/// All that is free of them stays one `Stmt`.
class Flow {
 public:
  Flow(Stmt statement = {}) : statement_(std::move(statement)) {}
  static Flow sequence(std::vector<Flow> parts);
  static Flow choice(std::vector<Flow> branches);
  static Flow branch(Context& ctx, Term condition, Flow then, Flow otherwise);
  static Flow loop(Context& ctx, Term condition, Flow body, Position origin);

  /// Null if it holds a loop.
  const Stmt* statement() const { return kind_ == Kind::Statement ? &statement_ : nullptr; }
  /// The states from which it can run through, to a state where `after` holds. Throws `Unsupported`.
  Term enabling_condition(Context& ctx, Term after = kTrue) const;
  /// Adds paths between the ends of `edge`, whose edges have its label and origin.
  void add_to(Program& program, const Program::Edge& edge) const;

 private:
  enum class Kind : std::uint8_t { Statement, Sequence, Choice, Loop };
  Flow(Kind kind, std::vector<Flow> parts) : kind_(kind), parts_(std::move(parts)) {}

  Kind kind_ = Kind::Statement;
  Stmt statement_;
  std::vector<Flow> parts_;  // Of a loop: one round, and the way out.
  Position origin_;
};

}  // namespace hone::detail::xsts
