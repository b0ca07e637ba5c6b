#pragma once

#include <optional>
#include <vector>

#include "hone/formalisms/c/detail/effect.h"
#include "hone/formalisms/c/detail/memory/usage.h"
#include "hone/formalisms/c/detail/variables.h"

namespace hone::c::detail {

/// The identities, sizes and lives of the objects. No id is used twice, so a pointer to what is dead stays
/// one.
class Objects {
 public:
  Objects(Arithmetic& arithmetic, Variables& variables, const Flat& flat, const Usage& usage,
          Lowered& lowered);

  /// No object is larger.
  std::int64_t largest() const { return largest_; }
  Scalar pointer(const Scalar& offset, Term target) const;
  Scalar null() const { return pointer(arithmetic_.number(0), arithmetic_.number(0).term); }
  Scalar address(ir::ObjectId id) const;

  Term is_in(ir::ObjectId id, Term target) const;
  // The next ones take a target that `is_in` the object.
  Scalar ordinal(ir::ObjectId id, Term target) const;
  Term is_alive(ir::ObjectId id, Term target) const;
  Scalar size(ir::ObjectId id, Term target, Effect& effect) const;
  /// These two are for the variables of `Variables::add_for`.
  Term get(Term variable, ir::ObjectId id, Term target) const;
  void set(Term variable, ir::ObjectId id, Term target, Term value, Term when, Effect& effect) const;

  /// Whether an object, of which there is at most one at a time, is alive.
  Term exists(ir::ObjectId id) const { return entries_[id].alive.value_or(kTrue); }
  std::optional<Term> life_of(ir::ObjectId id) const { return entries_[id].alive; }
  bool is_mortal(ir::ObjectId id) const { return entries_[id].alive.has_value(); }
  /// Whether something has been made since something else died, so that they may have one address.
  Term may_have_reused() const { return reuse_ ? reuse_->made_since : kFalse; }

  void start(Effect& effect) const;
  /// Returns the address.
  Scalar create(ir::ObjectId id, const std::optional<Scalar>& size, Effect& effect) const;
  void end(ir::ObjectId id, Term target, Term when, Effect& effect) const;
  /// Of all that an `alloca` has made.
  void end_all(ir::ObjectId id, Effect& effect) const;
  std::vector<Term> variables_of(ir::ObjectId id) const;

 private:
  struct Entry {
    std::int64_t id;
    std::optional<Term> size = {};
    std::optional<Term> alive = {};
    /// The id of the next of many; or of the present life of a variable that can be pointed to after it.
    std::optional<Term> next = {};
  };
  struct Reuse {
    Term died;
    Term made_since;
  };

  void advance(const Entry& entry, Effect& effect) const;

  Arithmetic& arithmetic_;
  Context& ctx_;
  const Flat& flat_;
  ir::Type pointer_type_;
  std::int64_t largest_;
  bool is_for_termination_;
  std::vector<Entry> entries_;
  std::optional<Reuse> reuse_;
};

inline Term zero_of(Context& ctx, Term variable) {
  return ctx.constant(ctx.sort(variable), Value::zero(ctx.sort(variable)));
}

}  // namespace hone::c::detail
