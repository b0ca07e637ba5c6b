#pragma once

#include <ostream>

#include "hone/core/number.h"
#include "hone/core/value.h"

namespace hone {

/// Lets GoogleTest show these in a failure.
std::ostream& operator<<(std::ostream& out, const Number& number);
std::ostream& operator<<(std::ostream& out, const Value& value);

}  // namespace hone
