#pragma once

#include <cstdint>
#include <vector>

#include <absl/container/btree_map.h>

#include "hone/core/budget.h"
#include "hone/core/program.h"

namespace hone::detail {

/// What happened on all merged paths, as a graph that is read backwards to recover one of them.
struct History {
  struct Event {
    enum class Kind : std::uint8_t {
      Start,
      Edge,    ///< Edge number `other` begins.
      Choice,  ///< The statement consumes the value of `term`.
      Merge,   ///< The path came through `previous` if `term` holds, and else through `other`.
    };
    Kind kind = Kind::Start;
    std::uint32_t previous = 0;
    std::uint32_t other = 0;
    Term term = {};
  };
  std::vector<Event> events{Event()};
};

/// A set of paths, in terms of the state where they began.
struct Paths {
  std::uint32_t last_condition = 0;  ///< Among those of the execution, which paths with one beginning share.
  absl::btree_map<Term, Term> values;
  std::uint32_t last_event = 0;
};

/// Executes statements on terms, merging branches as soon as they meet. The certifier relies on it.
class SymbolicExecution {
 public:
  SymbolicExecution(Context& ctx, const Budget& budget) : ctx_(ctx), budget_(budget) {}

  void run(const Stmt& statement, Paths& paths);
  void run(const Program& program, EdgeId edge, Paths& paths);
  /// The union of one or more sets of paths.
  Paths merge(std::span<Paths> alternatives);
  Relation finish(const Paths& paths);
  History& history() { return history_; }

 private:
  struct Condition {
    Term holds;
    std::uint32_t previous = 0;
  };

  void assume(Term condition, Paths& paths);
  /// Those that have been added to the paths since they had `earlier` as their last, in order.
  std::vector<Term> conditions_since(std::uint32_t earlier, const Paths& paths) const;
  Term current(Term term, const Paths& paths);
  Term fresh(std::string name, Sort sort);
  Term choose(Term like, Paths& paths);
  void record(History::Event::Kind kind, std::uint32_t other, Term term, Paths& paths);
  void run_branches(std::span<const Stmt> branches, std::span<const Term> conditions, Paths& paths);
  void run_relation(const Relation& relation, Paths& paths);
  Term tell_apart(std::span<const Term> left, std::span<const Term> right);
  Paths merge_two(Paths first, const Paths& second);

  Context& ctx_;
  const Budget& budget_;
  History history_;
  std::vector<Condition> conditions_{Condition()};
  TermSet locals_;
};

}  // namespace hone::detail
