#pragma once

#include <string>
#include <variant>

#include "hone/core/number.h"

namespace hone::sysml {

/// The value of an attribute or a variation point.
struct Measure {
  std::string name;
  /// Literals, variants, strings and sequences are text.
  std::variant<bool, Number, std::string> value;
  std::string unit = {};
  bool is_exact = true;  ///< False for an irrational number.

  bool operator==(const Measure&) const = default;
};

/// Such as `0.46 [kg]`. A number with no exact decimal is rounded, or a fraction if that is short.
std::string value_text(const Measure& measure);

}  // namespace hone::sysml
