#pragma once

#include <algorithm>
#include <limits>
#include <span>

#include "hone/core/context.h"

namespace hone {

/// Some values of a Boolean (0 and 1), of an integer, of a bit-vector (read with a sign), or of a float of 32
/// or 64 bits (of which both zeros count as one). The default range has none.
struct Range {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();
  bool nan = false;

  static bool suits(Sort sort);
  static Range all(Sort sort);
  static Range point(double value) { return {value, value}; }
  static Range of(Sort sort, const Value& value);

  bool has_numbers() const { return low <= high; }
  bool is_empty() const { return !has_numbers() && !nan; }
  bool is_point() const { return low == high && !nan; }
  bool contains(double value) const { return low <= value && value <= high; }
  bool includes(const Range& other) const { return meet(other) == other; }
  Range meet(const Range& other) const {
    const Range both{std::max(low, other.low), std::min(high, other.high), nan && other.nan};
    return both.has_numbers() ? both : Range{.nan = both.nan};
  }
  Range join(const Range& other) const {
    return {std::min(low, other.low), std::max(high, other.high), nan || other.nan};
  }
  bool operator==(const Range&) const = default;
  template <class H>
  friend H AbslHashValue(H state, const Range& range) {
    return H::combine(std::move(state), range.low, range.high, range.nan);
  }
};

/// Ranges of floats are wrong otherwise. A program that links hone may round in another way, or flush to
/// zero.
bool machine_rounds_as_usual();

/// The nearest value of the sort, which for whole numbers is the one below.
double rounded_to(Sort sort, double number);
/// The next value of the sort above or below one of its values.
double next_in(Sort sort, double value, bool upwards);
/// `number` must be a value of the sort.
Value value_of_number(Sort sort, double number);

/// The formula that `term` is in the range, which must not be empty.
Term is_within(Context& ctx, Term term, const Range& range);

/// Includes each value of `term` for arguments in these ranges, none of which is empty. All the sorts must
/// suit.
Range range_of(const Context& ctx, Term term, std::span<const Range> arguments);

}  // namespace hone
