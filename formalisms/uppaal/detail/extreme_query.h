#pragma once

#include "hone/formalisms/query.h"
#include "hone/formalisms/uppaal/detail/storage.h"

namespace hone::detail::uppaal {

/// What `sup` or `inf` asks about.
struct Measure {
  bool is_least = false;
  Term where = kTrue;
  ClockSum value = {};
  std::string text = {};  ///< Of the value.
};

/// The network's query has the code that the measure needs.
SharedQuery extreme_query(Context& ctx, TimedNetwork network, Measure measure, Property property);

}  // namespace hone::detail::uppaal
