#pragma once

#include <span>
#include <string>
#include <vector>

#include "hone/analysis/concepts.h"
#include "hone/core/variable.h"
#include "hone/formalisms/source.h"

/// A precision is what a domain's `refine` makes of hints, so a file of hints stores one for any domain.
/// Hints only guide a search: no file can change a verdict.
namespace hone {

/// JSON, with formulas in SMT-LIB as in evidence files. Variables go by name, so a hint about two variables
/// with one name is left out.
std::string write_precision(const Context& ctx, std::span<const LocatedHint> hints);

/// The hints of a file, in order. It passes over each one that mentions a variable or an enumeration which
/// the model no longer has, or has in another sort. Throws `InputError` on an ill-formed file.
std::vector<LocatedHint> read_precision(Context& ctx, const Source& source,
                                        std::span<const Variable> variables);

}  // namespace hone
