#pragma once

#include <stdexcept>
#include <string>

#include "hone/core/form.h"
#include "hone/formalisms/source.h"

namespace hone {

/// A well-formed evidence file that does not speak of this model: an unknown name, a wrong sort.
class EvidenceMismatch : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The evidence file: one JSON object, described in docs/evidence.md.
std::string write_evidence(const Context& ctx, const Form& form, const Evidence& evidence);

/// Throws `InputError` if the text is no evidence file of a known version, and `EvidenceMismatch`.
/// It does not check that the evidence is true.
Evidence read_evidence(Context& ctx, const Form& form, const Source& source);

/// For people: a counterexample as one line a step, with its source line and the variables that changed;
/// a proof as one invariant for each cut point or predicate.
std::string explain(const Context& ctx, const Form& form, const Evidence& evidence);

}  // namespace hone
