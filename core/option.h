#pragma once

#include <string>

namespace hone {

/// An option that only one engine, domain, refuter or format reads.
struct Option {
  std::string name;  ///< In lower case, without the dashes in front.
  /// What `--help` shows for its value, such as `N`. Empty for a switch, whose value is `true` or `false`.
  std::string value_name = {};
  std::string help = {};      ///< Empty for one of hone's own options, which has its help already.
  std::string fallback = {};  ///< Its value unless it is set.
};

}  // namespace hone
