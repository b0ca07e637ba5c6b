#pragma once

#include <vector>

#include <absl/functional/function_ref.h>

#include "hone/formalisms/c/detail/memory/objects.h"

namespace hone::c::detail {

/// Under a contract, any two pointers from outside may lead to one object, and no predicate can rule that
/// out. So a `free`, a copy or a null cannot be blamed for what it would do to all such pointers. Instead, a
/// run may choose a short chain of objects to each of which only one way leads: to the first an argument, a
/// result or a variable, and to each other a field of the one before. Any pointer to them is then a copy, and
/// is held to the usual rules.
class LoneObjects {
 public:
  LoneObjects(Arithmetic& arithmetic, Variables& variables, const Flat& flat, const Objects& objects,
              const PointsTo& points_to, bool is_modular);

  void start(Effect& effect) const;
  void note_input(Term target, Effect& effect) const;
  /// Of a pointer to `target`, from the place `from` in the object `holder`.
  void note_load(ir::ObjectId holder, Term when, const Scalar& from, Term target, Effect& effect) const;
  /// Code that is not followed may have written the fields of the objects that it `reaches`.
  void note_outside_write(absl::FunctionRef<Term(Term)> reaches, Effect& effect) const;
  void note_free(Term target, Effect& effect) const;

  Term is_lone(Term target) const;
  Term is_freed(Term target) const;

 private:
  struct Link {
    Term id;
    Term holder;  ///< The id of the object with the one cell that leads to it.
    Term offset;  ///< Of that cell.
    Term has_arrived;
    Term is_freed;
  };

  Term is(const Link& link, Term target) const;
  void forget_cell(const Link& link, Term when, Effect& effect) const;

  Arithmetic& arithmetic_;
  Context& ctx_;

  const Flat& flat_;
  const Objects& objects_;
  const PointsTo& points_to_;
  std::vector<Link> chain_;  // Empty unless it can make a difference.
};

}  // namespace hone::c::detail
