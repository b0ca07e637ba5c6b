#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "hone/checkers/verifier.h"
#include "hone/formalisms/c/task.h"
#include "hone/formalisms/contracts/diagnostic.h"

namespace hone {

struct ContractReport {
  /// By position. Each has been replayed by the interpreter.
  std::vector<c::Diagnostic> violations;
  std::vector<c::Diagnostic> undecided;
  /// The functions whose contracts no call can meet, so that all is proved of them.
  std::vector<c::Diagnostic> vacuous;
  std::size_t proved = 0;               ///< Obligations.
  std::vector<std::string> rejections;  ///< See `Report`.
  /// A C file of calls: each witness, and the edges and the nominal value of each range. It is made only if
  /// the option `emit-tests` is set.
  std::string tests;

  /// `Unsafe` if anything is violated.
  Verdict verdict() const;
};

/// Checks each function of the task's files against the contracts of `<hone/contracts.h>`. Its entry and its
/// error functions play no part. Throws `InputError` on faulty C and faulty predicates, and `Unsupported`
/// without Clang.
ContractReport check_contracts(Session& session, const c::Task& task, const Options& options = {});

}  // namespace hone
