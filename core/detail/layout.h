#pragma once

#include <string>
#include <variant>
#include <vector>

#include <absl/functional/function_ref.h>

#include "hone/core/context.h"

namespace hone::detail {

/// How one term prints: text, and subterms to print in their turn.
using Layout = std::vector<std::variant<std::string, Term>>;

/// A term's text, with its large shared subterms replaced by names.
struct SharedText {
  /// Each may use the earlier ones.
  std::vector<std::pair<std::string, std::string>> definitions;
  std::string body;
};

/// Prints without recursion. Nothing is shared into a quantifier, so `layout` prints its body anew.
SharedText print_shared(const Context& ctx, Term root, const std::string& name_prefix,
                        absl::FunctionRef<Layout(Term)> layout);

}  // namespace hone::detail
