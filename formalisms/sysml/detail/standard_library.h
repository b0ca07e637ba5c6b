#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "hone/core/number.h"

/// The types, quantities and units that need no library.
namespace hone::sysml::detail {

/// The power of each base unit. None is zero.
using Dimension = std::map<std::string, int>;

/// `a` times `b` to the `power`.
Dimension product(Dimension a, const Dimension& b, int power = 1);
/// A SysML unit expression for it, such as `kg*m/s**2`. Empty if it has no dimension.
std::string coherent_unit(const Dimension& dimension);

struct Unit {
  Number factor = 1;  ///< What one of it is in base units.
  Dimension dimension = {};
  /// What it counts, where the dimension does not tell: the radian and the steradian differ only in this.
  std::string nature = {};
};

/// The nature of `one` and of the percent.
inline constexpr std::string_view kRatio = "ratio";
/// The nature of a product. That of an angle lasts, as in `rad/s`, and the others last only beside a number.
std::string nature_of_product(const Unit& a, const Unit& b);

/// `a` times `b` to the `power`.
Unit product(const Unit& a, const Unit& b, int power = 1);

struct ScalarType {
  /// From the general to the special.
  enum class Kind : std::uint8_t { Real, Integer, Natural, Positive, Boolean, String };

  Kind kind = Kind::Real;
  std::optional<Dimension> dimension = {};
  std::string nature = {};
};

bool is_standard_package(std::string_view name);
/// For `Part`, `StateAction` or `subactions`, which every element of its kind specialises anyway.
bool is_library_base(std::string_view name);
/// For the standard metadata, such as `Rationale` or `moe`, none of which brings a value or a check.
bool is_library_metadata(std::string_view name);
/// For `Natural`, `MassValue` or `mass`.
std::optional<ScalarType> builtin_type(std::string_view name);
/// For `kg`, `kilogram`, `km/h` or `m⋅s⁻²`.
std::optional<Unit> builtin_unit(std::string_view name);
/// For `kilo`.
std::optional<Number> builtin_prefix(std::string_view name);
/// To 21 digits, so that it stays a fraction.
Number pi();

}  // namespace hone::sysml::detail
