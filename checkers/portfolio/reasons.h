#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include <absl/strings/str_join.h>

namespace hone::detail {

/// Why no member of a portfolio answered: each reason once, in their order.
inline std::string join_reasons(std::span<const std::string> reasons) {
  std::vector<std::string> distinct;
  for (const std::string& reason : reasons) {
    if (!reason.empty() && std::ranges::count(distinct, reason) == 0) distinct.push_back(reason);
  }
  return absl::StrJoin(distinct, "; ");
}

}  // namespace hone::detail
