#pragma once

#include <string_view>

namespace hone::detail::pnml {

/// Whether a part, named as `XmlFile::Harmless` has it, cannot change which transitions may fire. `owner` is
/// the name of its element, or for a `toolspecific` that of the tool.
bool is_harmless(std::string_view owner, std::string_view part);

}  // namespace hone::detail::pnml
