#pragma once

#include "hone/analysis/refinement/trace_checker.h"

namespace hone {

enum class LassoCheck : std::uint8_t {
  Direct,     ///< First learn from why one round of the loop does not end in the state that it began in.
  Unrolling,  ///< Learn only from why some number of rounds is impossible.
};

/// Decides whether an abstract lasso has a run.
class LassoChecker {
 public:
  /// Gets the hints for the lasso's path with its loop repeated, and says whether it has learnt from them.
  using Learn = absl::FunctionRef<bool(const Refutation&)>;
  struct Learnt {};

  /// The checker explains spurious paths.
  LassoChecker(Backend& backend, TraceChecker checker, LassoCheck kind = LassoCheck::Direct);

  /// The path ends in its state at `loop_from`. The loop must give back the values of `variables`. An
  /// execution goes round the loop a whole number of times, before and after its own `loop_from`.
  std::variant<LassoExecution<Relation>, Learnt, Unknown> check(const Path& path, std::size_t loop_from,
                                                                std::span<const Term> variables, Learn learn);

 private:
  Term saved(Term variable);
  std::variant<LassoExecution<Relation>, Refutation, Unknown> close(const Path& path, std::size_t loop_from,
                                                                    std::size_t length,
                                                                    std::span<const Term> variables,
                                                                    TraceChecker& checker);

  Context& ctx_;
  TraceChecker checker_;
  TraceChecker finder_;  ///< Explains nothing.
  LassoCheck kind_;
  Term pick_;
  TermMap<Term> saved_;
};

}  // namespace hone
