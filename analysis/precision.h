#pragma once

#include <cstdint>
#include <map>

#include "hone/analysis/concepts.h"

namespace hone {

enum class Granularity : std::uint8_t { Global, Local };

/// A domain's precision at each location: one for all of them, or one each.
template <Prec P>
class Located {
 public:
  explicit Located(Granularity granularity = Granularity::Global, P everywhere = {})
      : granularity_(granularity), shared_(std::move(everywhere)) {}

  const P& at(LocationId location) const {
    const auto found = own_.find(location);
    return found == own_.end() ? shared_ : found->second;
  }

  void set(LocationId location, P precision) {
    if (precision == at(location)) return;
    (granularity_ == Granularity::Global ? shared_ : own_[location]) = std::move(precision);
  }

  /// Visits the shared precision, and that of each location which has its own.
  void for_each(auto visit) const {
    visit(shared_);
    for (const auto& [location, precision] : own_) visit(precision);
  }

  bool operator==(const Located&) const = default;

 private:
  Granularity granularity_;
  P shared_;
  std::map<LocationId, P> own_;
};

}  // namespace hone
