#pragma once

#include <vector>

#include "hone/analysis/trace.h"
#include "hone/core/program.h"

namespace hone {

struct EdgeAction : Relation {
  EdgeId edge = 0;

  bool operator==(const EdgeAction& other) const {
    return edge == other.edge && identity() == other.identity() && given() == other.given();
  }
};

/// The `Lts` of a program whose statements are all relations, as `to_blocks` leaves them.
class ProgramLts {
 public:
  using Action = EdgeAction;

  /// Throws `std::invalid_argument` on any other statement.
  explicit ProgramLts(Program program);

  LocationId initial() const { return program_.initial; }
  bool is_error(LocationId location) const { return program_.locations[location].error; }
  void moves(LocationId location, MoveSink<Action> out) const;

  const Program& program() const { return program_; }
  Run to_run(const Context& ctx, const Execution<Action>& execution) const;

 private:
  Program program_;
  std::vector<std::vector<Action>> actions_;
};

}  // namespace hone
