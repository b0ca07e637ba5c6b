#pragma once

#include <span>
#include <string>

#include "hone/core/context.h"

namespace hone::detail::smtlib {

/// Commands that declare the datatypes within these sorts, each after those that it needs.
std::string datatype_declarations(std::span<const Sort> sorts);

/// Commands that define the measures which the terms use.
std::string measure_definitions(Context& ctx, std::span<const Term> terms);

}  // namespace hone::detail::smtlib
