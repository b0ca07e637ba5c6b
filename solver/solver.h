#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "hone/core/budget.h"
#include "hone/core/context.h"
#include "hone/core/evaluator.h"
#include "hone/core/statistics.h"

namespace hone {

enum class Answer : std::uint8_t { Sat, Unsat, Unknown };

/// An incremental SMT solver over core's terms, with core's meaning of every operator.
class Solver {
 public:
  virtual ~Solver() = default;

  virtual void add(Term formula) = 0;
  virtual void push() = 0;
  /// Never throws, unless there is no scope to leave.
  virtual void pop() = 0;

  /// Assumptions may be any formulas. `Unknown` means that the back end gave up or lacks a feature.
  /// When the budget runs out this throws `Interrupted`, and the solver stays usable with all that
  /// was added.
  Answer check(std::span<const Term> assumptions = {}) { return solve(assumptions); }
  Answer check(std::initializer_list<Term> assumptions) {
    return solve({assumptions.begin(), assumptions.size()});
  }

  /// Right after `Sat`: the value of any quantifier-free term, in one model that covers all variables.
  /// Throws `Unsupported` on a value that core cannot hold, such as an irrational number.
  virtual Value value(Term term) = 0;
  /// Right after `Unsat`: some of the assumptions that suffice for it, in their given order.
  virtual std::vector<Term> core() = 0;

 private:
  virtual Answer solve(std::span<const Term> assumptions) = 0;
};

/// A `push` now and a `pop` at the end of the block.
class Scope {
 public:
  explicit Scope(Solver& solver) : solver_(solver) { solver.push(); }
  ~Scope() { solver_.pop(); }
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

 private:
  Solver& solver_;
};

/// What one check shares. All of it belongs to one thread and outlives whatever is given it.
struct Session {
  Context ctx;
  Budget budget;
  Statistics stats;

  explicit Session(std::optional<Seconds> time = std::nullopt,
                   std::optional<std::size_t> memory_bytes = std::nullopt)
      : budget(time, memory_bytes) {}
};

/// Makes solvers of one kind. It starts its library on first use, must outlive its solvers, and keeps
/// `solver.<name>.calls` and `solver.<name>` (seconds) in the session's statistics.
class Backend {
 public:
  explicit Backend(Session& session) : session_(session) {}
  virtual ~Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;

  Session& session() const { return session_; }
  Context& ctx() const { return session_.ctx; }
  Budget& budget() const { return session_.budget; }
  Statistics& stats() const { return session_.stats; }

  virtual std::string_view name() const = 0;
  virtual std::unique_ptr<Solver> make_solver() = 0;

  /// Candidate interpolants of an unsatisfiable sequence, from the back end's own Horn engine if it has
  /// one. `shared[i]` are the variables that `parts[0..i]` have in common with the rest. Callers validate.
  virtual std::optional<std::vector<Term>> horn_interpolants(std::span<const Term> /*parts*/,
                                                             std::span<const std::vector<Term>> /*shared*/) {
    return std::nullopt;
  }

 private:
  Session& session_;
};

/// Evaluates terms in the solver's current model, until the solver is next used for anything else.
Evaluator model_of(const Context& ctx, Solver& solver);

/// Right after `Unsat`: a core from which no assumption can be dropped.
std::vector<Term> minimal_core(Solver& solver);

}  // namespace hone
