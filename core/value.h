#pragma once

#include <compare>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "hone/core/number.h"
#include "hone/core/sort.h"

namespace hone {

/// A concrete value; its sort is kept by whatever holds it. Equal values of a sort compare equal.
///
/// A scalar is a number: 0 or 1 for a Boolean, the literal's index for an enumeration, the unsigned
/// reading of a bit-vector, and the IEEE 754 bits of a float (with a single NaN, see `floating.h`).
class Value {
 public:
  using Entry = std::pair<Value, Value>;

  Value() = default;
  Value(Number number) : number_(std::move(number)) {}
  Value(std::int64_t number) : number_(number) {}
  static Value boolean(bool truth) { return truth ? 1 : 0; }
  /// False, zero, the first literal, or an array of these.
  static Value zero(Sort sort);
  /// An array that holds `fill` everywhere.
  static Value filled(Value fill);
  /// Every value of a sort that has a `cardinality()`.
  static std::vector<Value> all(Sort sort);

  const Number& number() const { return number_; }
  bool is_true() const { return number_.sign() != 0; }
  bool has_sort(Sort sort) const;

  bool is_array() const { return array_ != nullptr; }
  const Value& fill() const;
  /// The places where an array differs from its `fill()`, by ascending index.
  std::span<const Entry> entries() const;
  const Value& select(const Value& index) const;
  Value store(Sort array_sort, const Value& index, const Value& element) const;

  friend std::strong_ordering operator<=>(const Value& a, const Value& b);
  friend bool operator==(const Value& a, const Value& b) { return (a <=> b) == 0; }
  std::size_t hash() const;
  template <class H>
  friend H AbslHashValue(H state, const Value& value) {
    return H::combine(std::move(state), value.hash());
  }

 private:
  struct Array;
  Number number_;
  std::shared_ptr<const Array> array_;
};

}  // namespace hone
