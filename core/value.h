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
  /// How many constructors a value of a datatype may have, counted as in a tree. Walks over them recurse.
  static constexpr std::uint32_t kMaxNodes = 10'000;

  Value() = default;
  Value(Number number) : number_(std::move(number)) {}
  Value(std::int64_t number) : number_(number) {}
  static Value boolean(bool truth) { return truth ? 1 : 0; }
  /// False, zero, the first literal, or an array or the simplest construction of these.
  static Value zero(Sort sort);
  /// An array that holds `fill` everywhere.
  static Value filled(Value fill);
  /// Of a datatype. Throws `Unsupported` past `kMaxNodes`.
  static Value constructed(std::uint32_t constructor, std::vector<Value> fields);
  /// Every value of a sort that has a `cardinality()`.
  static std::vector<Value> all(Sort sort);

  const Number& number() const { return number_; }
  bool is_true() const { return number_.sign() != 0; }
  bool has_sort(Sort sort) const;

  bool is_scalar() const { return compound_ == nullptr; }
  bool is_array() const { return !is_scalar() && number_.sign() == 0; }
  const Value& fill() const;
  /// The places where an array differs from its `fill()`, by ascending index.
  std::span<const Entry> entries() const;
  const Value& select(const Value& index) const;
  Value store(Sort array_sort, const Value& index, const Value& element) const;

  std::uint32_t constructor() const { return static_cast<std::uint32_t>(number_.to_int64().value_or(0) - 1); }
  std::span<const Value> fields() const;

  friend std::strong_ordering operator<=>(const Value& a, const Value& b);
  friend bool operator==(const Value& a, const Value& b) { return (a <=> b) == 0; }
  std::size_t hash() const;
  template <class H>
  friend H AbslHashValue(H state, const Value& value) {
    return H::combine(std::move(state), value.hash());
  }

 private:
  struct Compound;
  Number number_;  // For a datatype, one more than its constructor.
  std::shared_ptr<const Compound> compound_;
};

}  // namespace hone
