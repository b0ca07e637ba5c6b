#pragma once

#include <functional>
#include <optional>
#include <span>

#include "hone/checkers/verifier.h"
#include "hone/formalisms/c/model.h"
#include "hone/formalisms/source.h"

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

/// Runs configurations on forms, as `Verifier::check` does.
using Search = std::function<Report(std::span<const Form>, std::span<const Configuration>)>;

/// Checks a C program, with both ways to write integers unless the options name one. Reaching a construct
/// that cannot be modelled gives an unknown verdict, unless another execution fails. Throws `InputError` with
/// Clang's diagnostics, and `Unsupported` without Clang. By default a `Verifier` searches.
CReport check_c(Session& session, const c::Task& task, const Options& options,
                const Search& search = nullptr);

struct CValidation {
  Certification outcome;
  Verdict claimed = Verdict::Unknown;
  std::string options = {};  ///< If some were taken from the file: all that the evidence was judged under.
};

/// Checks a stored evidence file, of any release. What neither the task nor the options say is taken from the
/// file. Throws as `check_c` does, and `InputError` on a file that is ill-formed.
CValidation validate_c(Session& session, c::Task task, const Options& options, const Source& file);

}  // namespace hone
