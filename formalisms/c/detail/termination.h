#pragma once

#include "hone/formalisms/c/lowered.h"

namespace hone::c::detail {

/// What a run can stay in for ever: a loop, in all copies of its function, or functions that call each other,
/// with the loops that such calls are in.
struct Cycle {
  std::string name;
  ir::Where where;
};

/// Makes accepting edges of a program that is lowered for termination. A failure there is just an end.
class Cycles {
 public:
  explicit Cycles(const Lowered& lowered);

  /// In the order of the source.
  const std::vector<Cycle>& all() const { return cycles_; }

  /// Its violations are all endless runs.
  Lowered watching_all(Context& ctx) const;
  /// Its violations are the endless runs that stay in this cycle, and in none around it.
  Lowered watching(Context& ctx, const Cycle& cycle) const;

 private:
  struct Head {
    LocationId location;
    Cycle cycle;

    std::uint32_t order;  ///< From 1. What is around a cycle, or calls it, has a lower one.
  };

  Lowered with_failures_as_ends(Context& ctx) const;

  const Lowered& lowered_;
  std::vector<Head> heads_;
  std::vector<Cycle> cycles_;
};

}  // namespace hone::c::detail
