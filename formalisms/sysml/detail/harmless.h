#pragma once

#include "hone/formalisms/sysml/detail/names.h"

/// The short lists of what the audit lets pass.
namespace hone::sysml::detail {

/// Whether this word of the element is modelled, or cannot change a value or a check.
bool is_accounted_for(const Element& element, std::string_view word);
/// For comments and metadata. Metadata may stand for a specialisation, and a representation for a body.
bool is_harmless_annotation(Names& names, const Element& annotation);
/// For a general that is unresolved. The library's types of values matter only where a value is read.
bool is_harmless_to_lack(const Element& element, const Path& general);

}  // namespace hone::sysml::detail
