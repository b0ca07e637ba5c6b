#include "hone/formalisms/detail/unread_parts.h"

#include <algorithm>
#include <iterator>

namespace hone::detail {

std::vector<UnreadParts::Part> UnreadParts::left() const {
  std::vector<Part> result;
  std::ranges::copy_if(parts_, std::back_inserter(result),
                       [&](const Part& part) { return !read_.contains(part.key); });
  return result;
}

void UnreadParts::require_none_left() const {
  for (const Part& part : left()) throw Unsupported(part.name, part.source->position(part.offset));
}

}  // namespace hone::detail
