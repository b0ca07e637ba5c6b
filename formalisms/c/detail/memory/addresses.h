#pragma once

#include <map>

#include "hone/formalisms/c/detail/memory/objects.h"

namespace hone::c::detail {

/// The numbers that addresses are. An object whose address is never seen as one counts as being at 0.
class Addresses {
 public:
  Addresses(Arithmetic& arithmetic, Variables& variables, const Flat& flat, const Usage& usage,
            const Objects& objects);

  /// No object lies within so many bytes of either end of memory.
  static constexpr std::int64_t kPageBytes = 4096;

  void start(Effect& effect) const;
  /// Chooses where a new object lies: anywhere that is aligned and free.
  void place(ir::ObjectId id, const Scalar& size, Effect& effect) const;

  /// These two keep all that goes with the value. A pointer has one of the `targets`, or none.
  Scalar to_number(const Scalar& pointer, const Targets& targets, Effect& effect) const;
  Scalar to_pointer(const Scalar& number, const Targets& targets, Effect& effect) const;
  /// For a cast. After arithmetic, a number may lie in another of the `targets` than it was made from.
  Scalar look_up(const Scalar& number, const Targets& targets, Effect& effect) const;

 private:
  struct Span {
    Term low;
    Term high;
  };

  Scalar base(ir::ObjectId id, Term target, Effect& effect) const;
  Scalar base(Term target, const Targets& targets, Effect& effect) const;
  Scalar wide(const Scalar& number) const;

  Arithmetic& arithmetic_;
  Context& ctx_;
  const Flat& flat_;
  const Objects& objects_;
  ir::Type word_;
  std::map<ir::ObjectId, Term> bases_;
  /// Around all that has been placed, where there is too much to keep each new object clear of.
  std::optional<Span> used_;
};

}  // namespace hone::c::detail
