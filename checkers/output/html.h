#pragma once

#include <string>

#include "hone/checkers/output/json.h"

namespace hone::cli {

enum class Page : std::uint8_t { Check, Suite };

/// A page that needs no other file: its scripts from pages/, and the data that they show. They put all text
/// into text nodes, so none of it is ever markup.
std::string html_page(Page page, const Json& data);

}  // namespace hone::cli
