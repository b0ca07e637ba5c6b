#pragma once

#include <cstdint>
#include <memory>
#include <variant>
#include <vector>

#include "hone/core/relation.h"

namespace hone {

/// An immutable structured statement; copies are cheap. The default one does nothing.
///
/// Running one consumes *choices* in order: a value for each havoc and for each local of a relation,
/// and the index of the branch for each choice.
class Stmt {
 public:
  /// Statements are walked recursively, so the factories throw `std::length_error` past these.
  static constexpr std::uint32_t kMaxNesting = 2000;
  static constexpr std::uint64_t kMaxUnrolledSize = 10'000'000;
  /// Running a statement whose `while` loops go round more often than this throws `Unsupported`.
  static constexpr std::uint64_t kMaxRounds = 10'000'000;

  struct Assign {
    Term variable;
    Term value;
  };
  struct Assume {
    Term condition;
  };
  struct Havoc {
    Term variable;
  };
  struct Sequence {
    std::vector<Stmt> parts;
  };
  /// With no branch, it blocks.
  struct Choice {
    std::vector<Stmt> branches;
  };
  struct If;
  struct Loop;
  struct While;

  Stmt();
  Stmt(Relation relation);
  static Stmt assign(Term variable, Term value);
  static Stmt assume(Term condition);
  static Stmt havoc(Term variable);
  static Stmt sequence(std::vector<Stmt> parts);
  static Stmt choice(std::vector<Stmt> branches);
  static Stmt branch(Term condition, Stmt then, Stmt otherwise = {});
  /// For each i in [from, to): sets the integer `counter` to i and runs `body`.
  static Stmt loop(Term counter, std::int64_t from, std::int64_t to, Stmt body);
  /// It can be run, but is no relation: whatever needs a solver throws `Unsupported` on it.
  static Stmt loop_while(Term condition, Stmt body);

  /// Calls `visitor` with the `Assign`, `Assume`, ..., `While` or `Relation` that this is.
  template <class Visitor>
  decltype(auto) visit(Visitor&& visitor) const;
  /// Null unless this is a `Relation`.
  const Relation* as_relation() const;
  /// Whether it is a sequence of nothing, as the default one is.
  bool is_empty() const;

 private:
  struct Node;
  explicit Stmt(Node node);
  std::shared_ptr<const Node> node_;
};

struct Stmt::If {
  Term condition;
  Stmt then;
  Stmt otherwise;
};

struct Stmt::Loop {
  Term counter;
  std::int64_t from;
  std::int64_t to;
  Stmt body;
};

struct Stmt::While {
  Term condition;
  Stmt body;
};

struct Stmt::Node {
  std::variant<Assign, Assume, Havoc, Sequence, Choice, If, Loop, While, Relation> content;
  std::uint32_t nesting = 1;
  std::uint64_t unrolled_size = 1;
};

template <class Visitor>
decltype(auto) Stmt::visit(Visitor&& visitor) const {
  return std::visit(std::forward<Visitor>(visitor), node_->content);
}

inline const Relation* Stmt::as_relation() const { return std::get_if<Relation>(&node_->content); }

inline bool Stmt::is_empty() const {
  const auto* sequence = std::get_if<Sequence>(&node_->content);
  return sequence != nullptr && sequence->parts.empty();
}

/// Makes one visitor of several lambdas.
template <class... Lambdas>
struct Overloaded : Lambdas... {
  using Lambdas::operator()...;
};
template <class... Lambdas>
Overloaded(Lambdas...) -> Overloaded<Lambdas...>;

}  // namespace hone
