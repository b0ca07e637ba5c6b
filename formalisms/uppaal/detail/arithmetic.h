#pragma once

#include "hone/formalisms/uppaal/detail/code.h"

// C's operators on 32-bit integers. Each folds what the ranges decide, and emits the checks that they do not.
namespace hone::detail::uppaal {

/// `sign` is an arithmetic or bit operator, `<?` or `>?`.
Integer apply(Code& code, std::string_view sign, const Token& at, const Integer& a, const Integer& b);
/// `sign` is one of the six comparisons. This one also takes reals, but folds nothing.
Term compare(Context& ctx, std::string_view sign, Term a, Term b);
Term compare(const Code& code, std::string_view sign, const Integer& a, const Integer& b);

Term is_nonzero(const Code& code, const Integer& value);
Integer as_integer(const Code& code, Term formula);
Integer choose(const Code& code, Term condition, const Integer& then, const Integer& otherwise);

/// Makes it a fault for `value` to leave `range`: "`subject` is outside its range ...".
Integer confine(Code& code, const Integer& value, const Range& range, const Token& at,
                std::string_view subject);

}  // namespace hone::detail::uppaal
