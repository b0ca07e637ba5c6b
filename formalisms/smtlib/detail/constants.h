#pragma once

#include <string_view>

#include "hone/core/horn_system.h"
#include "hone/core/walk.h"

namespace hone::detail::smtlib {

/// The declared constants that are not Boolean. The script is satisfiable if it is so for some of their
/// values.
class DeclaredConstants {
 public:
  explicit DeclaredConstants(Context& ctx) : ctx_(&ctx) {}

  Term declare(std::string_view name, Sort sort, Position origin);
  /// Learns the values that an assertion such as `(= n 5)` fixes.
  void note_assertion(Term formula);
  /// Puts each fixed value in the place of its constant, and lists them all, after the open results that the
  /// system has.
  void add_to(HornSystem& system);

 private:
  Context* ctx_;
  std::vector<std::pair<Variable, std::string>> declared_;
  TermSet constants_;
  TermMap<Term> values_;
};

}  // namespace hone::detail::smtlib
