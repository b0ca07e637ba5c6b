#pragma once

#include "hone/analysis/engines/nets/chooser.h"
#include "hone/analysis/engines/nets/token_game.h"
#include "hone/core/budget.h"
#include "hone/core/program.h"

namespace hone::nets {

/// Random depth-first searches for a run of a net that a monitor accepts.
class LassoSearch {
 public:
  struct Lasso {
    /// In turns: which of its outgoing edges the monitor takes on the present marking, and a transition. One
    /// past the last transition stands for a deadlock that repeats.
    std::vector<std::uint32_t> moves;
    std::size_t loop_from = 0;
  };

  /// The edges of the monitor are assumptions.
  LassoSearch(Context& ctx, TokenGame game, const Program& monitor, Chooser& chooser, const Budget& budget);

  std::optional<Lasso> attempt();
  /// Whether a search has seen all states. It may still have missed a cycle.
  bool has_seen_all() const { return has_seen_all_; }

 private:
  struct Edge {
    TokenGame::Gate guard;
    LocationId target;
    bool accepting;
    std::uint32_t distance;  ///< To an accepting one.
  };
  using Place = std::pair<std::uint64_t, LocationId>;
  struct Frame {
    Place place;
    std::size_t accepted;                   ///< On the way here.
    std::vector<std::uint32_t> edges = {};  ///< Those that are left; the last is being tried.
    Firings untried = {};
    std::uint32_t fired = 0;
  };

  void enter(LocationId location, std::size_t accepted);
  Firings options() const;
  std::uint32_t choose(Frame& frame, const Edge& edge);
  std::optional<std::size_t> loop_to(Place place, std::size_t accepted) const;
  void back_up();

  TokenGame game_;
  Chooser& chooser_;
  const Budget& budget_;
  LocationId initial_;
  std::vector<std::vector<Edge>> edges_;
  std::vector<Frame> path_;
  absl::flat_hash_map<Place, std::size_t> depths_;
  std::size_t attempts_ = 0;
  std::size_t whim_ = 0;  ///< How far chance may override the distances of edges.
  bool has_seen_all_ = false;
};

}  // namespace hone::nets
