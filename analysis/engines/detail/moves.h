#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "hone/core/encoding.h"
#include "hone/solver/solver.h"

namespace hone::detail {

/// A step of an accelerated search: an edge, one way through an edge, or any number of rounds of a cycle of
/// moves.
struct Move {
  /// How a variable of a round goes on: by `speed` in the first round, and by `gain` more in each further
  /// one.
  struct Drift {
    Term variable;
    Number speed;
    Number gain;
  };
  struct Part {
    const Move* move;
    std::vector<Term> locals;  ///< Stand for those of the move.
  };

  LocationId source;
  LocationId target;
  Term guard;
  std::vector<Term> locals;  ///< The first ones are the next values of the program's variables.
  EdgeId edge = 0;
  std::vector<Part> round = {};  ///< Empty for an edge.
  std::vector<Drift> drifts = {};
  Term more_rounds = {};  ///< The local that counts the rounds after the first.
};

/// Makes moves, and runs from them.
///
/// A round whose guard is a conjunction of linear constraints can be shifted along a line: if it holds at
/// both ends, it holds between them. So a cycle needs no closed form, only a direction in which it repeats,
/// which a solver finds. The result is such a conjunction again, which gives nested loops.
class Moves {
 public:
  Moves(Backend& backend, const Program& program);

  const Move& of_edge(EdgeId edge) const { return moves_[edge]; }
  Relation relation(const Move& move) const;
  /// The guard of the way in which `values` take an edge.
  Term way_through(const Move& edge, const Valuation& values);
  const Move& restricted(const Move& edge, Term guard);
  /// Null if the cycle does not repeat along a line or a parabola. It tries those that pass `state` first.
  const Move* accelerated(std::span<const Move* const> cycle, std::span<const Value> state);

  /// Appends what a move does from `state`, which it changes, with these values of its locals.
  void write(const Move& move, std::vector<Value>& state, std::span<const Value> locals, Run& run) const;

 private:
  Move one_round(std::span<const Move* const> cycle);
  bool find_drifts(Move& loop, std::span<const Value> state, bool curved);
  void repeat(Move& loop);

  Backend& backend_;
  Context& ctx_;
  std::vector<Term> state_;
  std::vector<Block> blocks_;
  std::deque<Move> moves_;
  std::unique_ptr<Solver> solver_;
};

}  // namespace hone::detail
