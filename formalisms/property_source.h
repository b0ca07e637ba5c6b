#pragma once

#include <string>

#include "hone/formalisms/source.h"

namespace hone::detail {

/// The text of `ReadOptions::property`: that of the file of this name if there is one, else the value itself.
Source property_source(const std::string& value, const char* option = "--property");

}  // namespace hone::detail
