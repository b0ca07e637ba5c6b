#pragma once

#include <vector>

#include <absl/functional/function_ref.h>

#include "hone/formalisms/c/detail/memory/objects.h"

namespace hone::c::detail {

/// Under a contract, a pointer from outside is taken to be valid where the function follows it. That must not
/// excuse a null of the function's own. The two look alike, so a run remembers whether any has come in. It
/// also chooses a few cells of shared memory, from which it can read back what it has written.
class OutsideNulls {
 public:
  OutsideNulls(Arithmetic& arithmetic, Variables& variables, bool is_modular);

  void start(Effect& effect) const;
  void note_input(Term when, Term target, Effect& effect) const;
  /// Of a pointer to `target`, from memory that code outside may have filled.
  void note_load(Term when, const Scalar& from, Term target, Effect& effect) const;
  /// Of a pointer.
  void note_store(Term when, const Scalar& to, Effect& effect) const;
  void note_outside_write(absl::FunctionRef<Term(Term)> reaches, Effect& effect) const;

  /// Whether a null that such a pointer holds now is surely the function's own.
  Term is_own(const Targets& targets, const Effect& effect) const;

 private:
  struct Cell {
    Term holder;
    Term offset;
    Term is_written;
  };

  Term points_to(const Cell& cell, const Scalar& pointer) const;

  Arithmetic& arithmetic_;
  Context& ctx_;
  std::vector<Cell> cells_;  // Empty without a contract.
  Term has_arrived_;
};

}  // namespace hone::c::detail
