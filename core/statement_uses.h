#pragma once

#include <vector>

#include "hone/core/statement.h"

namespace hone::detail {

/// What statements evaluate, whichever way they run.
struct StatementUses {
  void add(const Stmt& statement);

  std::vector<Term> conditions;
  std::vector<Update> assignments;
};

}  // namespace hone::detail
