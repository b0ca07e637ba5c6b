#pragma once

#include <optional>

#include "hone/core/budget.h"
#include "hone/core/graph.h"
#include "hone/core/program.h"

namespace hone::symex {

/// The order in which a program's locations are executed: a weak topological order (Bourdoncle, 1993). Each
/// loop has a place for its head, then those of its body, and last one where its rounds end.
class LoopNest {
 public:
  using Place = std::uint32_t;

  struct Loop {
    Place end = 0;
    /// How deep loops nest within it, counting itself.
    std::uint32_t height = 1;
    /// It is entered only at its head, and calls no procedure.
    bool is_plain = true;
    bool has_exit = false;
  };

  struct Step {
    EdgeId edge;
    const Relation* relation;
    /// Where it leads. For a call, that is where the procedure returns to.
    Place target;
    bool fails = false;
    bool returns = false;
    std::optional<Program::Call> call = {};
  };

  /// Throws `Unsupported` unless each statement is a relation. The program must outlive it.
  /// If it is made of threads with these starts, the steps after which none can fail stay.
  LoopNest(const Program& program, const Budget& budget, std::span<const LocationId> starts = {});

  const Program& program() const { return program_; }
  Place place_of(LocationId location) const { return places_[location]; }
  /// For the end of a loop, that is its head.
  LocationId location_at(Place place) const { return locations_[place]; }
  bool is_end(Place place) const { return place_of(location_at(place)) != place; }
  const std::optional<Loop>& loop_at(LocationId head) const { return loops_[head]; }
  /// Without those after which no run can fail.
  std::span<const Step> steps_from(LocationId location) const { return steps_[location]; }

 private:
  void find_steps(bool keeps_all);
  void order(const Graph& flow, const Budget& budget);
  void aim_steps(const Graph& flow);
  void describe_loops(const Graph& flow);

  const Program& program_;
  std::vector<std::vector<Step>> steps_;
  std::vector<Place> places_;
  std::vector<LocationId> locations_;
  std::vector<std::optional<Loop>> loops_;
  std::vector<std::optional<LocationId>>
      enclosing_;  // The head of the innermost loop that has it in its body.
};

}  // namespace hone::symex
