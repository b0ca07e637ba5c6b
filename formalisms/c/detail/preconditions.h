#pragma once

#include <map>

#include "hone/formalisms/c/lowered.h"

namespace hone::c::detail {

/// A proof makes claims at few locations, which need not be those where a witness can state one. At any
/// other, a run of a safe program is in a state from which it does not fail, and meets the next claim.
class Preconditions {
 public:
  /// Each claim must hold whenever a run is at its location.
  Preconditions(Context& ctx, const Lowered& lowered, std::map<LocationId, Term> claims);

  bool is_reachable(LocationId location) const;
  /// What holds whenever a run is there. A variable that is not the program's may have any value in it.
  Term at(LocationId location);

 private:
  Term before(LocationId location);
  Term before(const Program::Edge& edge);
  Term for_any_choice(Term formula, std::span<const Term> choices);

  Context& ctx_;
  const Lowered& lowered_;
  std::map<LocationId, Term> claims_;
  std::vector<std::vector<EdgeId>> outgoing_;
  std::vector<std::uint32_t> distances_;
  // These three are for one call of `at`.
  std::map<LocationId, Term> known_;
  int edges_left_ = 0;
  int splits_left_ = 0;
};

}  // namespace hone::c::detail
