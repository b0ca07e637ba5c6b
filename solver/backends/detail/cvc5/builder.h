#pragma once

#include <span>

#include <absl/container/flat_hash_map.h>
#include <cvc5/cvc5.h>

#include "hone/core/context.h"

namespace hone::detail::cvc {

/// Makes cvc5's sorts and terms, for `Translator`. They serve every solver of the thread.
/// Literals and constructors are named by their index.
class Builder {
 public:
  using Native = cvc5::Term;

  cvc5::Term variable(Term variable, Sort sort, bool bound);
  cvc5::Term scalar(Sort sort, const Number& number);
  cvc5::Term apply(Op op, std::span<const cvc5::Term> arguments, Sort result, Indices indices);
  static Term avoid_faults(Context& ctx, Term term);

 private:
  cvc5::Sort sort(Sort sort);
  cvc5::Sort float_format(Sort sort);
  cvc5::Sort enumeration(Sort sort);
  cvc5::Sort datatype(Sort sort);
  cvc5::Term on_datatype(Op op, std::span<const cvc5::Term> arguments, const cvc5::Sort& result,
                         Indices indices);

  cvc5::Solver factory_;  // It never solves, and so never pays for starting its engines.
  absl::flat_hash_map<Sort, cvc5::Sort> declared_;
};

/// Core's form of a value from a model.
Value read_value(cvc5::Term value, Sort sort);

}  // namespace hone::detail::cvc
