#pragma once

#include "hone/analysis/engines/nets/chooser.h"
#include "hone/analysis/engines/nets/token_game.h"
#include "hone/core/budget.h"

namespace hone::nets {

/// What walks look for.
struct Target {
  Term formula;
  /// Then the formula is `0 <= sum`, and a run to the greatest sum is wanted.
  bool maximises = false;
  std::optional<Firings> run = {};
  std::int64_t greatest = 0;
  bool is_closed = false;  ///< There is nothing more to find.
};

/// Random runs from the initial marking, each of which serves all targets at once.
class Walks {
 public:
  /// The targets must outlive it. It leaves out those that are closed by now.
  Walks(TokenGame game, std::span<Target* const> targets, Chooser& chooser, const Budget& budget);

  bool is_done() const { return open_.empty(); }
  /// One run of at most so many steps. Some runs head for a target, by taking back most steps away from it.
  void walk(std::size_t steps);
  /// A few runs, each of which fires each transition at most so often.
  void follow(std::span<const std::int64_t> counts);
  /// Takes a run that something else has found.
  void repeat(const Run& run);
  /// For the walks from 1 on.
  static std::size_t length_of(std::size_t walk);

 private:
  struct Watch {
    Target* target;
    std::vector<TokenGame::Gate> cone;
    std::optional<std::pair<std::int64_t, std::size_t>> record = {};  ///< A sum, and after how many steps.
  };

  void follow_once(std::vector<std::int64_t> counts);
  void start();
  void look();
  void finish();
  std::int64_t distance_to(const Watch& watch);

  TokenGame game_;
  Chooser& chooser_;
  const Budget& budget_;
  std::vector<Watch> open_;
};

}  // namespace hone::nets
