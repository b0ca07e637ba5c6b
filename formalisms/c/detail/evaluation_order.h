#pragma once

#include <map>
#include <string>

#include "hone/formalisms/c/detail/memory/points_to.h"

namespace hone::c::detail {

/// The program is lowered in one order of evaluation. This is what another order that C allows could change.
struct OpenOrders {
  /// The edges past which it may give another outcome, with the reason for each.
  std::map<const Flat::Edge*, std::string> edges;
  /// The edges at which a run that ends there may miss a failure in a later operand.
  std::set<const Flat::Edge*> hiding;
  std::vector<Lowered::Rivals> rivals;

  /// An operand that may fail, after one that may never come to its end. A run may go straight to it, and
  /// stops where it ends.
  struct Shortcut {
    const Flat::Edge* start;
    ir::NodeId operand;
    const Flat::Edge* end;  ///< Null if it has none.
  };
  std::vector<Shortcut> shortcuts;
};

struct OrderRules {
  bool leaks_fail;
  bool takes_shortcuts;  ///< Not where the order is fixed, nor for contracts, whose assumptions only say what
                         ///< a callee guarantees.
  bool orders_matter = true;  ///< Among operands that synchronise with other threads.
  bool is_for_termination = false;
};

OpenOrders find_open_orders(const Flat& flat, const PointsTo& points_to, OrderRules rules);

}  // namespace hone::c::detail
