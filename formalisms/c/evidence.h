#pragma once

#include <string>

#include "hone/formalisms/c/model.h"

/// Evidence in the terms of the C program. It is for `form`, which is the model's `program` or its `clauses`;
/// a counterexample is always a run of the former.
namespace hone::c {

/// A counterexample as one line a step, with the source line and what changed; a proof as a C expression at
/// each loop.
std::string explain(Context& ctx, const Model& model, const Form& form, const Evidence& evidence);

/// A violation or correctness witness in SV-COMP's YAML format 2.0; for termination, 2.1.
std::string write_witness(Context& ctx, const Model& model, const Task& task, const Form& form,
                          const Evidence& evidence);

inline constexpr const char* kStartOfHarness = "/* Compile this with the program";

/// A C file that defines the functions which the program takes input from, so that it runs into the failure.
std::string write_harness(const Context& ctx, const Model& model, const Task& task, const Run& run);

}  // namespace hone::c
