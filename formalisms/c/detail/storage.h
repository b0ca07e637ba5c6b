#pragma once

#include <map>
#include <vector>

#include "hone/formalisms/c/detail/arithmetic.h"
#include "hone/formalisms/c/detail/effect.h"
#include "hone/formalisms/c/detail/points_to.h"

namespace hone::c::detail {

/// Makes the variables of a program, with names that differ.
class Variables {
 public:
  Variables(Context& ctx, Lowered& lowered) : ctx_(ctx), lowered_(lowered) {}
  Term add(const std::string& name, Sort sort, Lowered::Cell cell, bool temporary);

 private:
  Context& ctx_;
  Lowered& lowered_;
  std::map<std::string, std::size_t> uses_;
};

/// The variables that hold the contents of one object, in the first of these ways that is exact for it:
/// a variable for each scalar; an array for each type; or an array of bytes, with one for the targets of
/// pointers.
class Storage {
 public:
  Storage(Arithmetic& arithmetic, Variables& variables, const Flat::Object& object, ir::ObjectId id,
          const PointsTo::Use& use);

  /// Whether the object's layout alone settles which accesses are within it.
  bool has_leaves() const { return has_leaves_; }
  Term is_leaf(const Scalar& offset, ir::Type type) const;

  /// `when` says that the access is to this object.
  Scalar load(const Scalar& offset, ir::Type type, Term when, Effect& effect) const;
  void store(const Scalar& offset, const Scalar& value, Term when, Effect& effect) const;
  void zero(Effect& effect) const;
  /// With `anew`, no pointer is left in bytes.
  void scramble(Term when, bool anew, Effect& effect) const;
  /// Brings values that nothing has set into the range of their types.
  void settle(Effect& effect) const;
  std::vector<Term> variables() const;
  /// The ids of the pointers that have variables of their own.
  std::vector<Term> scalar_targets() const;

 private:
  struct Slot {
    ir::Type type;
    std::optional<std::uint64_t> offset;  // Nothing for an array.
    Term value;
    std::optional<Term> target;
  };

  Term is_at(const Slot& slot, const Scalar& offset) const;
  Scalar read(const Slot& slot, const Scalar& offset, Effect& effect) const;
  void write(const Slot& slot, const Scalar& offset, const Scalar& value, Term when, Effect& effect) const;
  Scalar byte_offset(const Scalar& offset, std::uint32_t index) const;
  Scalar load_bytes(const Scalar& offset, ir::Type type, Term when, Effect& effect) const;
  void store_bytes(const Scalar& offset, const Scalar& value, Term when, Effect& effect) const;
  Term in_range(const Slot& slot, Term value) const;

  Arithmetic* arithmetic_;
  bool punned_;
  bool has_leaves_;
  std::vector<Slot> slots_;
};

}  // namespace hone::c::detail
