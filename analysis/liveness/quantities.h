#pragma once

#include <vector>

#include "hone/core/linear.h"
#include "hone/core/round.h"

namespace hone::detail {

/// A part of a state that a rank can be made of: a variable, a cell of an array, or whether something holds.
struct Quantity {
  Term term;
  bool is_signed = false;  ///< Of a bit-vector.

  /// It as an integer or a real.
  Term number(Context& ctx) const;
  /// Its least and greatest value, unless it is an integer or a real.
  std::optional<std::pair<Number, Number>> range(const Context& ctx) const;

  bool operator==(const Quantity&) const = default;
};

/// The same term, in which each read of an array is one of a variable.
Term without_stores(Context& ctx, Term term);

/// Those that bear on whether the round can be taken, or taken again.
std::vector<Quantity> quantities_of(Context& ctx, const Round& round);

/// The variables of the state that do.
std::vector<Term> steering_state(const Context& ctx, const Round& round);

/// A sum of quantities as a rank: a bit-vector that is wide enough if none of them is an integer or a real.
Term as_rank(Context& ctx, std::span<const Quantity> quantities, std::span<const Number> factors,
             const Number& constant);

}  // namespace hone::detail
