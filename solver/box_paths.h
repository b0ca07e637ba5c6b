#pragma once

#include <optional>
#include <vector>

#include "hone/core/program.h"
#include "hone/solver/interval_search.h"

namespace hone {

/// Follows boxes of states through a program, path by path. Where control depends on few values, that is far
/// quicker than a solver on all paths at once.
class BoxPaths {
 public:
  using Box = std::vector<Range>;  ///< For each variable of the program.
  /// Takes the end of a path, the box there and the edges. It returns whether to go on.
  using Visitor = absl::FunctionRef<bool(LocationId, const Box&, std::span<const EdgeId>)>;

  /// Paths stop at the `ends`, which must cut all cycles. The program must outlive this.
  BoxPaths(Context& ctx, const Program& program, std::vector<bool> ends, const Budget& budget);

  const Box& all_states() const { return all_states_; }
  std::size_t place_of(Term variable) const { return places_.at(variable); }

  /// Visits boxes that have every state in which a path from `box` ends. False if the visitor stopped that,
  /// or if there are too many paths.
  bool follow(LocationId source, Box box, Visitor visit);

 private:
  struct Step {
    std::vector<std::size_t> places;  // Of the variables that it reads, and then of those that it writes.
    std::size_t reads;
    IntervalSearch search;
  };
  /// Ranges of variables outside which a condition is false.
  using Limits = std::vector<std::pair<std::size_t, Range>>;
  /// Most edges of a long chain of tests are settled by one variable, and without a look at their terms.
  struct Shortcut {
    Limits of_taking;
    Limits of_blocking;  // Only if the edge changes nothing.
  };
  struct Arrival {
    EdgeId edge;
    std::size_t edges_before;
    Box box;
  };

  Limits limits_of(Term condition, std::span<const Term> variables) const;
  void compile(EdgeId edge);
  void leave(LocationId location, Box box, std::size_t edges_before, std::vector<Arrival>& open);

  Context& ctx_;
  const Program& program_;
  std::vector<bool> ends_;
  const Budget& budget_;
  std::vector<std::vector<EdgeId>> outgoing_;
  TermMap<std::size_t> places_;
  Box all_states_;
  std::vector<std::unique_ptr<Step>> steps_;  // Made when they are first needed.
  std::vector<Shortcut> shortcuts_;
  std::vector<Range> given_;
  std::vector<std::pair<EdgeId, bool>> taken_;  // With whether it has results.
  std::vector<Range> results_;
};

}  // namespace hone
