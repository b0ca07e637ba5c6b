#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "hone/core/induction.h"
#include "hone/core/ranking.h"
#include "hone/core/run.h"
#include "hone/core/statement.h"
#include "hone/core/unwinding.h"
#include "hone/core/variable.h"

namespace hone {

using LocationId = std::uint32_t;
using EdgeId = std::uint32_t;

/// An automaton whose edges carry statements. It starts at `initial` with arbitrary values, and is
/// safe if it cannot reach an error location, nor take accepting edges for ever.
struct Program {
  struct Location {
    std::string name;  ///< Unique within the program.
    Position origin = {};
    bool error = false;
  };
  struct Edge {
    LocationId source = 0;
    LocationId target = 0;
    Stmt statement = {};
    Position origin = {};
    std::string label = {};  ///< What a trace calls the step; if empty, `source -> target`.
    bool accepting = false;
  };

  /// These two say what the graph does not show. No verdict rests on them.
  struct Call {
    EdgeId enter;
    EdgeId leave;
  };
  struct Loop {
    LocationId head;                                ///< For a recursion, the entry of its procedure.
    std::string name;                               ///< Such as `the loop at json.c:140`.
    std::optional<std::uint32_t> most_rounds = {};  ///< That the user wants to be searched.
  };

  /// Evidence for `unsafe`: a run that ends at an error location, or a lasso.
  using Counterexample = Run;
  /// Evidence for `safe`: an inductive invariant at enough locations to cut every reachable cycle.
  struct Invariant {
    std::map<LocationId, Term> at;
    Induction induction = {};
    /// With accepting edges, the locations are those of `count_acceptances(program, acceptances)`.
    std::uint32_t acceptances = 0;
    /// If set, it is the whole proof.
    std::optional<Unwinding> unwinding = {};
    /// If set, the locations and variables are those of `with_ranks(ctx, program, *ranking)`.
    std::optional<Ranking> ranking = {};
  };

  std::vector<Variable> variables;
  std::vector<Location> locations;
  std::vector<Edge> edges;
  LocationId initial = 0;
  std::vector<Call> calls = {};
  std::vector<Loop> loops = {};

  Term add_variable(Context& ctx, std::string name, Sort sort, Position origin = {});
  LocationId add_location(std::string name, Position origin = {});
  LocationId add_error_location(std::string name, Position origin = {});
  EdgeId add_edge(LocationId source, LocationId target, Stmt statement, Position origin = {},
                  std::string label = {});

  /// For each location, the edges that leave it.
  std::vector<std::vector<EdgeId>> outgoing() const;
};

}  // namespace hone
