#include "hone/core/sort.h"

#include <absl/strings/str_cat.h>

namespace hone {

Sort Sort::bit_vector(std::uint64_t width) {
  if (width < 1 || width > kMaxWidth) {
    throw SortError(absl::StrCat("a bit-vector has 1 to ", kMaxWidth, " bits, not ", width));
  }
  Sort sort(Kind::BitVector);
  sort.width_ = static_cast<std::uint32_t>(width);
  return sort;
}

Sort Sort::floating(std::uint64_t exponent_bits, std::uint64_t significand_bits) {
  if (exponent_bits < 2 || exponent_bits > kMaxExponentBits || significand_bits < 2 ||
      significand_bits > kMaxSignificandBits) {
    throw SortError(absl::StrCat("a float has 2 to ", kMaxExponentBits, " exponent bits and 2 to ",
                                 kMaxSignificandBits, " significand bits, not ", exponent_bits, " and ",
                                 significand_bits));
  }
  Sort sort(Kind::Float);
  sort.exponent_bits_ = static_cast<std::uint16_t>(exponent_bits);
  sort.width_ = static_cast<std::uint32_t>(exponent_bits + significand_bits);
  return sort;
}

Sort Sort::index() const { return compound_->index; }
Sort Sort::element() const { return compound_->element; }
const std::string& Sort::enum_name() const { return compound_->name; }
std::span<const std::string> Sort::literals() const { return compound_->literals; }

std::optional<std::uint64_t> Sort::cardinality() const {
  constexpr std::uint32_t most_bits = 32;
  switch (kind_) {
    case Kind::Bool: return 2;
    case Kind::Enum: return literals().size();
    case Kind::Int:
    case Kind::Real: return std::nullopt;
    case Kind::BitVector:
    case Kind::Float: {
      if (width_ > most_bits) return std::nullopt;
      const std::uint64_t surplus_nans = is_float() ? (std::uint64_t{1} << significand_bits()) - 3 : 0;
      return (std::uint64_t{1} << width_) - surplus_nans;
    }
    case Kind::Array: break;
  }
  const auto elements = element().cardinality();
  const auto indices = index().cardinality();
  if (elements == 1) return 1;
  if (!elements || !indices) return std::nullopt;
  std::uint64_t count = 1;
  for (std::uint64_t i = 0; i < *indices; ++i) {
    if (count > (std::uint64_t{1} << most_bits) / *elements) return std::nullopt;
    count *= *elements;
  }
  return count;
}

std::string Sort::to_string() const {
  switch (kind_) {
    case Kind::Bool: return "Bool";
    case Kind::Int: return "Int";
    case Kind::Real: return "Real";
    case Kind::BitVector: return absl::StrCat("(_ BitVec ", width_, ")");
    case Kind::Float: return absl::StrCat("(_ FloatingPoint ", exponent_bits(), " ", significand_bits(), ")");
    case Kind::Array: return absl::StrCat("(Array ", index().to_string(), " ", element().to_string(), ")");
    case Kind::Enum: break;
  }
  return enum_name();
}

}  // namespace hone
