#pragma once

#include <vector>

#include <absl/functional/function_ref.h>

#include "hone/core/statement.h"

namespace hone::detail {

/// What statements evaluate, whichever way they run.
struct StatementUses {
  void add(const Stmt& statement);

  std::vector<Term> conditions;
  std::vector<Update> assignments;
};

/// The statement with each `assume` replaced by what `replace` makes of its condition. It does not look into
/// a choice, a `while` or a relation.
Stmt with_assumptions_replaced(const Stmt& statement, absl::FunctionRef<Stmt(Term)> replace);

}  // namespace hone::detail
