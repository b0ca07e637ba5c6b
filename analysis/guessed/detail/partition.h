#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "hone/core/program.h"
#include "hone/solver/range.h"

namespace hone::detail {

/// Divides the values of the variables that a program computes with, at the constants that it compares them
/// to. The other variables are taken for control, and each of their ranges is a part of its own.
class Partition {
 public:
  /// Each edge is one relation.
  Partition(const Context& ctx, const Program& steps);

  bool has_numbers() const { return !cuts_.empty(); }
  /// The parts that the range reaches into.
  std::vector<Range> parts_of(Term variable, const Range& range) const;

 private:
  void find_computed(const Context& ctx, const Program& steps);
  void cut_at(const Context& ctx, Term comparison);

  std::map<Term, std::set<double>> cuts_;  // The greatest value of each part but the last.
};

}  // namespace hone::detail
