#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <vector>

#include "hone/core/program.h"

namespace hone {

/// The moves that a state-aware `Lts` gave for one node. Another precision may bring other moves, or another
/// order, so a move's number is its place here. Actions that have no `==` are never recognised.
template <class Action>
class MoveRecord {
 public:
  struct Entry {
    std::uint32_t number;
    bool is_new;
  };

  /// Enters a move, under the number that it has in `earlier` if it is there.
  Entry add(const Action& action, LocationId target, const MoveRecord& earlier) {
    Entry entry{0, false};
    while (entry.number < earlier.moves_.size() &&
           (has(entry.number) || !earlier.is(entry.number, action, target)))
      ++entry.number;
    if (entry.number == earlier.moves_.size()) {
      entry = {0, true};
      while (has(entry.number) || earlier.has(entry.number)) ++entry.number;
    }
    if (entry.number >= moves_.size()) moves_.resize(entry.number + 1);
    moves_[entry.number] = Move{action, target};
    return entry;
  }

  bool has(std::uint32_t number) const { return number < moves_.size() && moves_[number]; }

 private:
  struct Move {
    Action action;
    LocationId target;
  };

  bool is(std::uint32_t number, const Action& action, LocationId target) const {
    if constexpr (std::equality_comparable<Action>) {
      return has(number) && moves_[number]->target == target && moves_[number]->action == action;
    } else {
      return false;
    }
  }

  std::vector<std::optional<Move>> moves_;
};

}  // namespace hone
