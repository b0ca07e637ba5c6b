#pragma once

#include "hone/analysis/program_lts.h"
#include "hone/core/encoding.h"

namespace hone::detail {

/// The `Lts` of any program, with one move for each edge, whether that can lead to an error or not.
class EdgeLts {
 public:
  using Action = EdgeAction;

  EdgeLts(Context& ctx, const Program& program, const Budget& budget);

  LocationId initial() const { return relations_.initial(); }
  static bool is_error(LocationId /*location*/) { return false; }
  bool is_accepting(const Action& action) const { return relations().edges[action.edge].accepting; }
  void moves(LocationId location, MoveSink<Action> out) const { relations_.moves(location, out); }

  /// The program with each statement as one relation.
  const Program& relations() const { return relations_.program(); }
  /// Of the program as it was given.
  Run to_run(const Context& ctx, const Execution<Action>& execution) const;

 private:
  std::vector<Block> blocks_;
  ProgramLts relations_;
};

}  // namespace hone::detail
