#pragma once

#include "hone/core/symex/stores.h"

namespace hone::symex {

/// One round of a loop, executed from a state in which each variable that the loop changes is unknown.
struct Round {
  struct Change {
    std::uint32_t variable;
    Sort sort;
    Ref start;   ///< What it holds before the first of the rounds that are to be summarised.
    Ref before;  ///< The unknown.
    Ref after;
  };

  std::vector<Change> changes;
  /// When the round comes to its end.
  Id completes = kNo;
  /// What is younger than these may differ from round to round.
  Id first_node = 0;
  ArrayId first_array = 0;
};

/// The states after any positive number of rounds, and perhaps some more.
struct Summary {
  std::vector<Ref> values;  ///< For each change.
  Id holds;
  /// The summary is right only if this is impossible where it `holds`.
  Id fails;
};

/// A counter gets its closed form, and so does an array that each round writes at a fixed stride. Anything
/// else is what one round makes of an unknown, as in induction.
Summary summarise(Dag& dag, Arrays& arrays, Round round);

}  // namespace hone::symex
