#pragma once

#include <map>
#include <string>
#include <vector>

#include "hone/core/context.h"
#include "hone/core/variable.h"

namespace hone {

/// Gives operators the meaning they have in SMT-LIB, where some results are an arbitrary function of
/// the arguments: division by zero, the minimum of opposite zeros, a float that fits no bit-vector,
/// a selector of another constructor.
/// Each such function is an array variable that the reader must add to its model and never assign.
class UnspecifiedResults {
 public:
  explicit UnspecifiedResults(Context& ctx) : ctx_(&ctx) {}

  /// Like `Context::make`, for any operator.
  Term make(Op op, std::span<const Term> arguments, Indices indices = {});
  /// The functions that have been needed so far. Their names start with `@`, which no input's can.
  const std::vector<Variable>& variables() const { return variables_; }

 private:
  Term arbitrary(const std::string& name, Term argument, Sort result);
  Term is_open(Term total);

  Context* ctx_;
  std::vector<Variable> variables_;
  std::map<std::string, Term> by_name_;
};

/// Whether `conversion`, an `FpToSigned` or `FpToUnsigned`, has a value that fits its result.
Term conversion_fits(Context& ctx, Term conversion);

}  // namespace hone
