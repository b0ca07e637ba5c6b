#pragma once

#include <vector>

#include <clang/Basic/SourceManager.h>

#include "hone/formalisms/c/detail/ir.h"

namespace hone::c::front {

/// What `#pragma CPROVER check` says, for each place in one file.
class CheckPragmas {
 public:
  struct State {
    ir::Faults enabled = 0;
    ir::Faults disabled = 0;
  };

  /// Takes what follows `#pragma CPROVER`, up to the end of its line. False if that is not known.
  bool add(clang::SourceLocation location, llvm::StringRef text);
  State at(const clang::SourceManager& sources, clang::SourceLocation location) const;

 private:
  std::vector<State> stack_{State()};
  std::vector<std::pair<clang::SourceLocation, State>> changes_;
};

}  // namespace hone::c::front
