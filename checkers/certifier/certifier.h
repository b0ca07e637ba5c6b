#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "hone/core/form.h"
#include "hone/solver/solver.h"

namespace hone {

struct Certification {
  enum class Status : std::uint8_t { Accepted, Rejected, Undecided };

  Status status;
  /// If accepted, who checked: `the interpreter`, `cvc5`, `cvc5 and z3`. Otherwise, why not.
  std::string detail;
};

/// Checks evidence against a model as it was read. A counterexample is replayed, with no solver unless
/// it has a recurrent set. An
/// invariant goes to fresh solvers of the given back ends, in order: each but the last has only a share of
/// the time. Zones are checked by plain matrix code of its own. It uses no engine, no pass and no simplifier.
Certification certify(Session& session, const Form& form, const Evidence& evidence,
                      std::span<Backend* const> backends);

}  // namespace hone
