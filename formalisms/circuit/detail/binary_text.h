#pragma once

#include <algorithm>
#include <string>

#include "hone/core/value.h"

namespace hone::detail {

/// All the digits of a Boolean or a bit-vector.
inline std::string binary_text(Sort sort, const Value& value) {
  const std::string digits = value.number().to_string(2);
  return std::string(std::max<std::size_t>(sort.width(), digits.size()) - digits.size(), '0') + digits;
}

}  // namespace hone::detail
