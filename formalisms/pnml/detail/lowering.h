#pragma once

#include "hone/formalisms/pnml/detail/net.h"
#include "hone/formalisms/system_query.h"

namespace hone::detail::pnml {

/// A net as a transition system, with what formulas can say of its places and transitions, by their ids.
struct LoweredNet {
  LoweredNet(Context& ctx, const Net& net);

  Term guard(std::size_t transition) const {
    return model->system.transitions[transition].statement.as_relation()->guard();
  }

  std::shared_ptr<const SharedSystem> model;
  /// Of a coloured net, over all colours.
  std::vector<std::pair<std::string, Term>> tokens;
  std::vector<std::pair<std::string, Term>> fireable;
};

}  // namespace hone::detail::pnml
