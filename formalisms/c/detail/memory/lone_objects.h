#pragma once

#include <optional>

#include "hone/formalisms/c/detail/memory/objects.h"

namespace hone::c::detail {

/// Under a contract, any two pointers from outside may lead to one object, and no predicate can rule that
/// out. So a `free` or a copy cannot be blamed for what it would do to all such pointers. Instead, a run may
/// choose an argument's object that nothing else leads to, and one that only a field of that leads to. Any
/// pointer to either is then a copy, and is held to the usual rules.
class LoneObjects {
 public:
  LoneObjects(Arithmetic& arithmetic, Variables& variables, const Flat& flat, const Objects& objects,
              const PointsTo& points_to, bool is_modular);

  void start(Effect& effect) const;
  void note_input(Term target, bool is_argument, Effect& effect) const;
  /// Of a pointer to `target`, from the place `from` in the object `holder`.
  void note_load(ir::ObjectId holder, Term when, const Scalar& from, Term target, Effect& effect) const;
  /// Code that is not followed may have written the field.
  void note_outside_write(Effect& effect) const;
  void note_free(Term target, Effect& effect) const;

  Term is_lone(Term target) const;
  Term is_freed(Term target) const;

 private:
  struct Chosen {
    Term id;
    Term is_freed;
  };
  struct Ghosts {
    Chosen argument;
    Chosen field;
    Term field_offset;
    Term has_arrived;  ///< An argument leads to its object already.
  };

  Term is(const Chosen& chosen, Term target) const;

  Arithmetic& arithmetic_;
  Context& ctx_;
  const Flat& flat_;
  const Objects& objects_;
  const PointsTo& points_to_;
  std::optional<Ghosts> ghosts_;  // Only if they can make a difference.
};

}  // namespace hone::c::detail
