#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace hone {

/// An ill-sorted term, or a sort past the limits below. The message suits an end user.
class SortError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

namespace detail {
struct CompoundSort;
}
struct Constructor;

/// The type of a term. Array, enumeration and datatype sorts are made by, and live as long as, a `Context`.
class Sort {
 public:
  enum class Kind : std::uint8_t { Bool, Int, Real, BitVector, Float, Array, Enum, Datatype };

  static constexpr std::uint32_t kMaxWidth = 1 << 16;
  static constexpr std::uint32_t kMaxExponentBits = 19;
  static constexpr std::uint32_t kMaxSignificandBits = 1024;
  static constexpr std::uint32_t kMaxArrayNesting = 32;
  static constexpr std::uint32_t kMaxDatatypeParts = 2000;

  constexpr Sort() = default;
  static constexpr Sort boolean() { return {}; }
  static constexpr Sort integer() { return Sort(Kind::Int); }
  static constexpr Sort real() { return Sort(Kind::Real); }
  static Sort bit_vector(std::uint64_t width);
  /// An IEEE 754 format. As in SMT-LIB, the significand counts the hidden bit.
  static Sort floating(std::uint64_t exponent_bits, std::uint64_t significand_bits);

  Kind kind() const { return kind_; }
  bool is_bool() const { return kind_ == Kind::Bool; }
  bool is_int() const { return kind_ == Kind::Int; }
  bool is_real() const { return kind_ == Kind::Real; }
  bool is_numeric() const { return is_int() || is_real(); }
  bool is_bit_vector() const { return kind_ == Kind::BitVector; }
  bool is_float() const { return kind_ == Kind::Float; }
  bool is_array() const { return kind_ == Kind::Array; }
  bool is_enum() const { return kind_ == Kind::Enum; }
  bool is_datatype() const { return kind_ == Kind::Datatype; }
  /// Whether each value is one number.
  bool is_scalar() const { return !is_array() && !is_datatype(); }

  /// The number of bits of a bit-vector or a float.
  std::uint32_t width() const { return width_; }
  std::uint32_t exponent_bits() const { return exponent_bits_; }
  std::uint32_t significand_bits() const { return width_ - exponent_bits_; }
  Sort index() const;
  Sort element() const;
  const std::string& enum_name() const;
  std::span<const std::string> literals() const;

  /// Of a datatype, and the sorts that its declaration was given if it has parameters.
  const std::string& name() const { return enum_name(); }
  std::span<const Sort> arguments() const;
  std::span<const Constructor> constructors() const;
  /// The one that `Value::zero` has.
  std::uint32_t simplest_constructor() const;
  /// The datatypes that can hold this one and that it can hold. Empty unless it is one of them.
  std::span<const Sort> family() const;
  bool is_recursive() const { return !family().empty(); }
  bool has_in_family(Sort other) const;
  /// This sort, and each that its values can hold or be indexed by.
  std::vector<Sort> parts() const;

  /// The number of values, unless it is infinite or above 2^32.
  std::optional<std::uint64_t> cardinality() const;
  /// The SMT-LIB spelling; an enumeration or a datatype is its bare name.
  std::string to_string() const;

  bool operator==(const Sort&) const = default;
  template <class H>
  friend H AbslHashValue(H state, const Sort& sort) {
    return H::combine(std::move(state), sort.kind_, sort.exponent_bits_, sort.width_, sort.compound_);
  }

 private:
  friend class Context;
  constexpr explicit Sort(Kind kind, const detail::CompoundSort* compound = nullptr)
      : kind_(kind), compound_(compound) {}

  Kind kind_ = Kind::Bool;
  std::uint16_t exponent_bits_ = 0;
  std::uint32_t width_ = 0;
  const detail::CompoundSort* compound_ = nullptr;
};

struct Selector {
  std::string name;
  Sort sort;
};

struct Constructor {
  std::string name;
  std::vector<Selector> selectors = {};
};

namespace detail {
struct CompoundSort {
  Sort index;
  Sort element;
  std::uint32_t nesting = 0;
  std::string name;
  std::vector<std::string> literals;
  std::vector<Sort> arguments = {};
  std::vector<Constructor> constructors = {};
  std::vector<Sort> family = {};
  std::uint32_t simplest = 0;
};
}  // namespace detail

}  // namespace hone
