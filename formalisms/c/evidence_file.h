#pragma once

#include <string>

#include "hone/formalisms/c/model.h"
#include "hone/formalisms/source.h"

namespace hone::c {

/// The evidence file of docs/evidence.md, which for C also says which form of the program it is for.
std::string write_evidence(const Context& ctx, const Model& model, const Form& form,
                           const Evidence& evidence);

struct StoredEvidence {
  Model model;
  Form form;
  Evidence evidence;
};

/// Reads the program as the file asks for, and then the evidence. Throws as `Model::read` and `read_evidence`
/// do.
StoredEvidence read_evidence(Context& ctx, const Task& task, const Semantics& semantics, const Source& file,
                             const Budget& budget);

}  // namespace hone::c
