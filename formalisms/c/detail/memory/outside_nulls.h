#pragma once

#include <optional>

#include "hone/formalisms/c/detail/memory/objects.h"

namespace hone::c::detail {

/// Under a contract, a pointer from outside is taken to be valid where the function follows it. That must not
/// excuse a null of the function's own. The two look alike, so a run remembers whether any has come in.
class OutsideNulls {
 public:
  OutsideNulls(Arithmetic& arithmetic, Variables& variables, bool is_modular);

  void start(Effect& effect) const;
  void note_arrival(Term when, Term target, Effect& effect) const;
  /// Whether a null that such a pointer holds now is surely the function's own.
  Term is_own(const Targets& targets, const Effect& effect) const;

 private:
  Arithmetic& arithmetic_;
  std::optional<Term> has_arrived_;
};

}  // namespace hone::c::detail
