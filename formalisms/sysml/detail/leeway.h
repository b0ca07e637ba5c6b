#pragma once

#include <map>
#include <string>
#include <vector>

#include "hone/core/term.h"

namespace hone::sysml::detail {

/// When some work reads and writes each variable of the machine.
struct Footprint {
  std::map<Term, Term> reads = {};
  std::map<Term, Term> writes = {};

  /// Adds what the other touches, as if it always did.
  void cover(const Footprint& other) {
    for (const auto& [variable, when] : other.reads) reads[variable] = kTrue;
    for (const auto& [variable, when] : other.writes) writes[variable] = kTrue;
  }
};

/// What a step does in one way, although the model allows others. Whether that matters depends on the checks.
struct Leeway {
  struct Choice {
    Term when;
    std::string gap;
  };
  /// The values of the variables just before an assignment.
  struct Moment {
    Term when;
    std::vector<Term> values;
  };
  /// Two pieces of work that nothing orders.
  struct Race {
    Choice choice;
    Footprint first;
    Footprint second;
    Footprint bystanders = {};  ///< What else may run between them.
  };
  /// Work that may be done later, or never.
  struct Delay {
    Choice choice;
    Footprint work;
  };

  std::vector<Choice> choices = {};
  std::vector<Moment> moments = {};
  std::vector<Race> races = {};
  std::vector<Delay> delays = {};
  Footprint touched = {};  ///< By the whole step.
};

}  // namespace hone::sysml::detail
