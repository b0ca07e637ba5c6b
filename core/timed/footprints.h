#pragma once

#include <map>
#include <set>

#include "hone/core/timed/network.h"
#include "hone/core/walk.h"

namespace hone::detail {

/// Which processes use each clock, each variable of the state, and the location of each process. An array
/// counts as one variable.
class Footprints {
 public:
  struct Use {
    std::set<std::uint32_t> processes = {};
    bool is_written = false;
    bool is_queried = false;
  };

  Footprints(const Context& ctx, const TimedNetwork& network);

  const std::map<Term, Use>& uses() const { return uses_; }
  /// Whether something writes it, and it has two users, among which the query counts.
  bool is_shared(Term variable) const;
  /// Whether the edge, or the invariant of its source or its target, uses a shared variable.
  bool touches_shared(const TimedNetwork::Process& process, const TimedNetwork::Edge& edge) const;

 private:
  const Context& ctx_;
  std::map<Term, Use> uses_;
};

}  // namespace hone::detail
