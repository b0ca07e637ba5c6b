#pragma once

#include <memory>
#include <optional>
#include <span>

#include "hone/core/walk.h"
#include "hone/solver/backends/detail/depth_limiter.h"
#include "hone/solver/backends/detail/theories.h"
#include "hone/solver/solver.h"

namespace hone::detail {

/// One solver of a library. Any call may throw `Unsupported`. After that, after `Interrupted` and after
/// `Unknown` it is thrown away, so it need not recover from anything.
class NativeSolver {
 public:
  virtual ~NativeSolver() = default;

  /// Whether it was set up well for these theories. If not, another takes its place.
  virtual bool suits(Theories theories) const = 0;
  virtual void add(Term formula) = 0;
  virtual void push() = 0;
  virtual void pop() = 0;
  /// Takes Boolean variables and their negations, and obeys the budget.
  virtual Answer check(std::span<const Term> literals) = 0;

  /// After `Sat`. Nothing if the variable may have any value.
  virtual std::optional<Value> variable_value(Term variable) = 0;
  /// After `Sat`, for a term all of whose variables the model fixes.
  virtual Value evaluate(Term term) = 0;
  /// After `Unsat`: enough of the literals.
  virtual TermSet core(std::span<const Term> literals) = 0;
};

/// A back end whose solvers keep their own stack of assertions, and replay it into native solvers.
class NativeBackend : public Backend {
 public:
  explicit NativeBackend(Session& session)
      : Backend(session), scanner_(session.ctx), limiter_(session.ctx, scanner_) {}

  std::unique_ptr<Solver> make_solver() final;
  virtual std::unique_ptr<NativeSolver> make_native(Theories theories) = 0;

  Theories theories(Term term) { return scanner_(term); }
  bool may_overwrite_large_fill() const { return scanner_.may_overwrite_large_fill(); }
  Term shallow(Term formula) { return limiter_(formula); }
  /// The Boolean variable that stands for `formula` in the assumptions of every solver.
  Term indicator(Term formula);
  std::uint64_t& calls() const;
  double& seconds() const;

 private:
  TheoryScanner scanner_;
  DepthLimiter limiter_;
  TermMap<Term> indicators_;
};

}  // namespace hone::detail
