#pragma once

#include <string>

#include "hone/analysis/result.h"

namespace hone {

/// A `Checker` of one form, chosen at run time. What it proposes is certified by its caller.
template <class Form>
class Engine {
 public:
  using Proof = typename Form::Invariant;
  using Counterexample = typename Form::Counterexample;

  virtual ~Engine() = default;

  /// After `Interrupted`, calling it again resumes the search.
  virtual Result<Form> check() = 0;
  /// The state of the search as a DOT graph; empty if it has none to show.
  virtual std::string to_dot() { return {}; }
};

}  // namespace hone
