#include "hone/core/sort.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

namespace hone {
namespace {

constexpr std::uint32_t kMostCountedBits = 32;

std::optional<std::uint64_t> count_constructions(Sort datatype) {
  if (datatype.is_recursive()) return std::nullopt;
  std::uint64_t total = 0;
  for (const Constructor& constructor : datatype.constructors()) {
    std::uint64_t count = 1;
    for (const Selector& selector : constructor.selectors) {
      const auto values = selector.sort.cardinality();
      if (!values || count > (std::uint64_t{1} << kMostCountedBits) / *values) return std::nullopt;
      count *= *values;
    }
    total += count;
  }
  return total >> kMostCountedBits > 0 ? std::nullopt : std::optional(total);
}

}  // namespace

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

std::span<const Sort> Sort::arguments() const { return compound_->arguments; }
std::span<const Constructor> Sort::constructors() const { return compound_->constructors; }
std::uint32_t Sort::simplest_constructor() const { return compound_->simplest; }
std::span<const Sort> Sort::family() const {
  return is_datatype() ? compound_->family : std::span<const Sort>();
}
bool Sort::has_in_family(Sort other) const { return std::ranges::count(family(), other) > 0; }

std::vector<Sort> Sort::parts() const {
  std::vector<Sort> found{*this};
  const auto add = [&](Sort part) {
    if (std::ranges::count(found, part) == 0) found.push_back(part);
  };
  for (std::size_t next = 0; next < found.size();) {
    const Sort sort = found[next++];
    if (sort.is_array()) {
      add(sort.index());
      add(sort.element());
    }
    for (const Constructor& constructor :
         sort.is_datatype() ? sort.constructors() : std::span<const Constructor>()) {
      for (const Selector& selector : constructor.selectors) add(selector.sort);
    }
  }
  return found;
}

std::optional<std::uint64_t> Sort::cardinality() const {
  switch (kind_) {
    case Kind::Bool: return 2;
    case Kind::Enum: return literals().size();
    case Kind::Datatype: return count_constructions(*this);
    case Kind::Int:
    case Kind::Real: return std::nullopt;
    case Kind::BitVector:
    case Kind::Float: {
      if (width_ > kMostCountedBits) return std::nullopt;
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
    if (count > (std::uint64_t{1} << kMostCountedBits) / *elements) return std::nullopt;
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
    case Kind::Enum:
    case Kind::Datatype: break;
  }
  std::string text = name();
  for (const Sort argument : arguments()) absl::StrAppend(&text, " ", argument.to_string());
  return arguments().empty() ? text : "(" + text + ")";
}

}  // namespace hone
