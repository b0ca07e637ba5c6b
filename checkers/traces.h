#pragma once

#include "hone/checkers/options.h"
#include "hone/core/program.h"
#include "hone/solver/solver.h"

namespace hone {

/// Runs that between them cover a program. The goals are its locations or its edges, by their numbers.
struct Traces {
  std::vector<Run>
      runs;  ///< Each is replayed, covers a goal that no other does, and so is no prefix of another.
  std::vector<std::uint32_t> unreachable;  ///< The certifier has accepted an invariant that shows it.
  std::vector<std::uint32_t> undecided;
  std::string reason;  ///< Why there are any of those.
};

/// Takes the option `cover`, the limits, and those of CEGAR. At a limit it returns what it has.
Traces generate_traces(Session& session, const Program& program, const Options& options = {});

}  // namespace hone
