#pragma once

#include "hone/formalisms/sysml/detail/chart.h"
#include "hone/formalisms/sysml/detail/store.h"

namespace hone::sysml::detail {

/// Regions and separate machines take turns in the order of the text. This notes where they race.
class Regions {
 public:
  struct Turn {
    const Chart::State* region;
    Term is_ready;  ///< It could have gone first.
    Term moves;
    Footprint touched;
  };

  Regions(Algebra& algebra, Store& store) : algebra_(algebra), store_(store) {}

  /// When the region can go on without an event, and what it may touch then.
  void learn_settling(const Chart::State& region, Term is_unsettled, const Footprint& touched);
  /// `has_left` says when one of them has left the state that they are regions of.
  void note(const std::vector<Turn>& turns, Term has_left);
  void end_step();

 private:
  struct Settling {
    Term is_unsettled;
    Footprint touched;
  };

  void note_pair(const Turn& first, const Turn& second, Term third_moves, Term has_left);

  Algebra& algebra_;
  Store& store_;
  std::map<const Chart::State*, Settling> settling_;
  /// Races that count only if the region is unsettled at the end of the step.
  std::vector<std::pair<Term, Leeway::Race>> overtakings_;
};

}  // namespace hone::sysml::detail
