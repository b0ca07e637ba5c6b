#pragma once

#include <span>
#include <type_traits>
#include <vector>

#include "hone/checkers/covering/detail/tuples.h"

namespace hone::covering::detail {

/// For each column, the sets that hold it, laid out for the inner loops of the local searches.
class Incidence {
 public:
  /// One of the other columns of a set, and how far its values move the number of a tuple.
  struct Partner {
    int column;
    int stride;
  };

  explicit Incidence(const TupleSpace& space);

  /// How many sets hold any one column.
  int degree() const { return degree_; }

  /// Calls `visit(base, stride, partners)` for each set that holds the column. With `value` in that column,
  /// the row would show the tuple `base + value * stride`.
  template <class Visit>
  void for_each(std::span<const int> row, int column, Visit visit) const {
    switch (partners_per_set_) {
      case 0: return unrolled<0>(row, column, visit);
      case 1: return unrolled<1>(row, column, visit);
      case 2: return unrolled<2>(row, column, visit);
      case 3: return unrolled<3>(row, column, visit);
      case 4: return unrolled<4>(row, column, visit);
      default: return unrolled<kMaxStrength - 1>(row, column, visit);
    }
  }

 private:
  struct Head {
    int first_tuple;
    int stride;
  };

  template <std::size_t Count, class Visit>
  void unrolled(std::span<const int> row, int column, Visit& visit) const {
    const Partner* next = partners_[column].data();
    for (const Head head : heads_[column]) {
      const std::span<const Partner, Count> partners(next, Count);
      int base = head.first_tuple;
      for (const Partner partner : partners) base += row[partner.column] * partner.stride;
      visit(base, head.stride, partners);
      next += Count;
    }
  }

  int partners_per_set_;
  int degree_;
  std::vector<std::vector<Head>> heads_;
  std::vector<std::vector<Partner>> partners_;
};

}  // namespace hone::covering::detail
