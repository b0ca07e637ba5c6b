#pragma once

#include "hone/checkers/verifier.h"
#include "hone/formalisms/c/model.h"

namespace hone {

struct CReport {
  Report report;
  /// What the evidence is for. A counterexample is a run of its `program`, and a proof is for that or for
  /// `clauses`.
  c::Model model;
  Form form;
  /// For a safe verdict: whether no run comes to test an assertion. Nothing if that was not found out in
  /// time.
  std::optional<bool> vacuous = false;
};

/// One verdict on a C program that is given as a task: `Verifier` checks its problem with `stop-on-fail`.
/// Throws `InputError` with Clang's diagnostics, and `Unsupported` without Clang.
CReport check_c(Session& session, const c::Task& task, const Options& options,
                const Extensions& extensions = {});

}  // namespace hone
