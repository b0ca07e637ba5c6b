#pragma once

#include <optional>
#include <span>
#include <vector>

#include "hone/checkers/enumerator/search.h"
#include "hone/core/context.h"

/// The enumerator for obligations that are terms.
namespace hone::witness {

struct Input {
  Term variable;
  /// For an integer, the range of the machine type that it stands for. A bit-vector is read as signed if this
  /// has negative numbers.
  std::optional<Range<Number>> type = {};
};

/// An absent end is open. For a real, an end may itself be ruled out.
struct Bounds {
  std::optional<Number> lo;
  std::optional<Number> hi;
  bool operator==(const Bounds&) const = default;
};

/// The range of a number or a bit-vector: its type's, narrowed by the conjuncts of `constraint` that compare
/// it with a constant.
Bounds range_of(Context& ctx, const Input& input, Term constraint);

/// The edges of its range, the value classes of its sort, and the critical values of the `obligation`'s
/// terms. None breaks a conjunct of the `assumptions` that speaks of this input alone.
Candidates<Value> candidates(Context& ctx, const Input& input, Term assumptions,
                             std::span<const Term> obligation);

/// A value for each input, such that the assumptions hold and the obligation does not. Other variables are
/// zero. It tries at most `bound` combinations, and finding none proves nothing.
std::optional<Candidates<Value>> first_witness(Context& ctx, std::span<const Input> inputs, Term assumptions,
                                               Term obligation, std::size_t bound = kDefaultBound);

}  // namespace hone::witness
