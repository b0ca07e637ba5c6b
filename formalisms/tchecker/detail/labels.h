#pragma once

#include <map>

#include "hone/core/timed/network.h"
#include "hone/formalisms/text/detail/parser.h"

namespace hone::detail::tchecker {

/// The labels of locations, and the property over them.
class Labels {
 public:
  /// Reads the value of a `labels` attribute. `holds` says that the process is at the location.
  void read(Parser& parser, Term holds);
  /// `property` lists labels that must not hold together.
  TimedNetwork::Query query(Context& ctx, const Source& property) const;
  /// What the user can choose from, for a message.
  std::string choices() const;

 private:
  std::map<std::string_view, std::vector<Term>> holders_;
};

}  // namespace hone::detail::tchecker
