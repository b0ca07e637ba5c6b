#pragma once

#include <span>

#include <absl/container/flat_hash_map.h>

#include "hone/core/context.h"
#include "hone/solver/backends/detail/z3/api.h"

namespace hone::detail::z3 {

/// Makes Z3's sorts and terms, for `Translator`. Literals and constructors are named by their index, and
/// selectors by two.
class Builder {
 public:
  using Native = Ast;

  explicit Builder(Z3_context z3) : z3_(z3) {}

  Z3_sort sort(Sort sort);
  /// The inverse of `sort`. Throws `Unsupported` on a foreign sort.
  Sort core_sort(Z3_sort native) const;
  Ast variable(Term variable, Sort sort, bool bound);
  Ast scalar(Sort sort, const Number& number);
  Ast apply(Op op, std::span<const Ast> arguments, Sort result, Indices indices);
  static Term avoid_faults(Context& ctx, Term term);

 private:
  SortHandle new_sort(Sort sort);
  SortHandle new_enumeration(Sort sort);
  SortHandle new_family(Sort sort);
  Ast rounding_mode(Rounding rounding);

  Z3_context z3_;
  absl::flat_hash_map<Sort, SortHandle> sorts_;
};

}  // namespace hone::detail::z3
