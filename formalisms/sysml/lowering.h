#pragma once

#include <set>

#include "hone/core/budget.h"
#include "hone/formalisms/sysml/catalogue.h"
#include "hone/formalisms/sysml/detail/problem.h"

namespace hone::sysml::detail {

struct Question {
  const Element* scope = nullptr;
  Elements requirements = {};  ///< If any, these instead of the scope's own.
  std::vector<std::string> free = {};
  std::vector<std::string> inputs = {};  ///< `NAME=VALUE`
  std::vector<std::string> rules = {};
  std::vector<std::string> left_out = {};  ///< Names of checks.
  bool frees_valueless = false;
  bool runs_machines = false;
  /// Names of the three lists that this scope has are added here. Without it, any other name is an error.
  std::set<std::string>* known_names = nullptr;
  bool may_change = false;  ///< A behaviour that is not run may change the attributes, so nothing is proven.
};

/// Throws `InputError` on mixed dimensions, and on names in the question that the scope does not have.
Problem lower(Context& ctx, Budget& budget, Catalogue& catalogue, const Question& question);

}  // namespace hone::sysml::detail
