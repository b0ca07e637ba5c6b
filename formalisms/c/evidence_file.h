#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hone/formalisms/c/model.h"
#include "hone/formalisms/source.h"

namespace hone::c {

/// The evidence file of docs/evidence.md, which for C also has the options, and the evidence in the source's
/// terms.
std::string write_evidence(Context& ctx, const Model& model, const Task& task, const Form& form,
                           const Evidence& evidence);

/// What an evidence file says about how it was made.
struct EvidenceOrigin {
  bool has_this_lowering = false;
  bool is_of_clauses = false;
  Integers integers = Integers::Mathematical;
  Semantics semantics = {};
  Task task = {};                           ///< Without files.
  std::vector<std::string> arguments = {};  ///< `-D` and `-I`.
};

/// Throws `InputError`, and `EvidenceMismatch` if it is not for C.
EvidenceOrigin read_origin(const Source& file);

/// The options that say the same, as on the command line.
std::string as_options(const Task& task, const Semantics& semantics);

/// Such as `valid-memsafety`.
std::string name_of(Property property);

/// What evidence says that does not depend on the lowering.
struct SourceEvidence {
  bool is_proof = false;
  /// Of a run, if it has them: for each line, the numbers that it took as input, in order.
  std::optional<std::map<std::uint32_t, std::vector<Number>>> inputs = {};
  /// Of a proof: its invariants, in the order of the program, as far as the model has their variables.
  std::vector<Term> invariants = {};
  bool has_all_invariants = false;
  Induction induction = {};
};

/// For evidence of any lowering. Throws `InputError` and `EvidenceMismatch`.
SourceEvidence read_source_evidence(Context& ctx, const Model& model, const Source& file);

}  // namespace hone::c
