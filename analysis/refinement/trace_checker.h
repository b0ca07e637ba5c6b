#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "hone/analysis/entailment.h"
#include "hone/analysis/result.h"
#include "hone/analysis/trace.h"
#include "hone/core/unroller.h"

namespace hone {

/// An abstract path: the meaning of each state, and the steps between them.
using Path = Trace<Term, Relation>;

/// An infeasible path of n steps, over timed variables.
struct UnrolledPath {
  Unroller& unroller;
  std::vector<Term> states;  ///< n + 1 of them.
  std::vector<Term> steps;

  /// The hint that a timed formula about one state gives.
  Hint hint(Context& ctx, Term timed_formula) const;
};

/// Explains an infeasible path by one hint for each of its states, or fails. See `refuters.h`.
using Refuter = std::function<std::optional<std::vector<Hint>>(const UnrolledPath&)>;

struct Refutation {
  std::vector<Hint> hints;  ///< One for each state.
  std::size_t first_wrong;  ///< The first state that lacks what its hint says.
};

/// Finds a concrete execution of a path's steps from its first state, or has a refuter explain why there
/// is none.
class TraceChecker {
 public:
  TraceChecker(Backend& backend, Refuter refuter)
      : backend_(&backend), refuter_(std::move(refuter)), unroller_(backend.ctx()), entails_(backend) {}

  std::variant<Execution<Relation>, Refutation, Unknown> check(const Path& path);

 private:
  Execution<Relation> read_execution(const Path& path, const UnrolledPath& unrolled);
  std::size_t first_wrong(const Path& path, const std::vector<Hint>& hints);

  Backend* backend_;
  Refuter refuter_;
  Unroller unroller_;
  Entailment entails_;
  std::unique_ptr<Solver> solver_;
};

}  // namespace hone
