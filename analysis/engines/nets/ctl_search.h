#pragma once

#include "hone/analysis/engines/nets/chooser.h"
#include "hone/analysis/engines/nets/token_game.h"
#include "hone/core/budget.h"
#include "hone/core/ctl.h"

namespace hone::nets {

/// Decides CTL from the few markings that often suffice: a path for what some run does, and all runs only
/// where they are few. Each until is a depth-first search of limited length.
class CtlSearch {
 public:
  CtlSearch(TokenGame game, const Temporal& formula, Chooser& chooser, const Budget& budget);

  std::span<const CtlPart> parts() const { return parts_; }
  /// The atom at this place has this value in each reachable marking.
  void set_constant(std::uint32_t place, bool value);
  /// One more try. What it has settled stays for the next.
  std::optional<bool> attempt();
  /// After an answer: without the invariant, which has to imply the constants.
  TransitionSystem::Labelling evidence();

 private:
  using Truth = std::optional<bool>;
  static constexpr std::uint32_t kHere = UINT32_MAX;
  /// Where an operator holds, the step that shows it, if it takes one.
  struct Settled {
    bool holds;
    std::uint32_t step = kHere;
  };
  struct Visit {
    std::uint64_t marking;
    Firings untried;
  };
  class Until;
  class Proof;

  Truth value(std::uint32_t place, std::size_t limit);
  Truth known(std::uint32_t place) { return value(place, 0); }
  Truth junction(const CtlPart& part, std::size_t limit);
  Truth next(std::uint32_t place, std::size_t limit);
  Truth constant_of(const CtlPart& part) const;
  std::uint32_t take(Firings& untried);
  void fire(std::uint32_t transition);

  TokenGame game_;
  Chooser& chooser_;
  const Budget& budget_;
  std::vector<CtlPart> parts_;
  std::vector<TokenGame::Gate> gates_;
  std::vector<Truth> constants_;
  absl::flat_hash_map<std::pair<std::uint64_t, std::uint32_t>, Settled> settled_;
  std::size_t steps_ = 0;
  std::size_t attempts_ = 0;
  std::size_t narrowing_ = 1;  ///< An inner search gets so small a part of the steps of the one around it.
};

}  // namespace hone::nets
