#pragma once

#include <bitset>
#include <optional>
#include <span>
#include <string_view>

#include "hone/formalisms/c/detail/ir.h"
#include "hone/formalisms/c/model.h"

namespace hone::c::detail {

struct FaultInfo {
  const char* text;
  std::optional<Check> check;
  /// Whether a run that has it is left out unless it is checked. Otherwise the run goes on as the machine's
  /// does.
  bool stops;
  std::optional<Property> property = {};
  const char* part = "";  ///< SV-COMP's name for it within that property.
};

const FaultInfo& info(ir::Fault fault);

/// What `--checks` calls them, in the order of `Check`.
std::span<const std::string_view> check_names();
/// What is checked when the user says nothing.
std::set<Check> default_checks();

/// Which faults are failures.
class Checks {
 public:
  Checks(const Semantics& semantics, std::optional<Property> property);

  bool has(ir::Fault fault) const {
    return fault > ir::Fault::TooLarge || checked_[static_cast<std::size_t>(fault)];
  }
  /// Those after which a run is left out.
  ir::Faults left_out() const;
  /// Those that the translation has to look for.
  ir::Faults demanded() const {
    return checked_.to_ullong() & ~(ir::set_of(ir::Fault::PointerPrimitive) - 1);
  }
  bool has_any() const { return checked_.any(); }
  /// Whether no run gets past it.
  bool stops_at(ir::Fault fault) const;
  bool is_competition() const { return property_.has_value(); }

 private:
  std::bitset<64> checked_;
  std::optional<Property> property_;
};

}  // namespace hone::c::detail
