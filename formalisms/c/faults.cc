#include "hone/formalisms/c/faults.h"

#include <array>

namespace hone::c::detail {
namespace {

constexpr Property kMemory = Property::ValidMemsafety;

/// In the order of `ir::Fault`.
constexpr auto kFaults = std::to_array<FaultInfo>({
    {"signed overflow", Check::SignedOverflow, true, Property::NoOverflow, "no-overflow"},
    {"bad shift", Check::Shift, true, Property::NoOverflow, "no-overflow"},
    {"float out of an integer's range", Check::SignedOverflow, true},
    {"division by zero", Check::DivisionByZero, true},
    {"bad shift", Check::Shift, true},
    {"array index out of bounds", Check::Bounds, true},
    {"access outside an object", Check::Bounds, true, kMemory, "valid-deref"},
    {"use after free", Check::Bounds, true, kMemory, "valid-deref"},
    {"null dereference", Check::Null, true, kMemory, "valid-deref"},
    {"second free", Check::Free, false, kMemory, "valid-free"},
    {"free of what was not allocated", Check::Free, false, kMemory, "valid-free"},
    {"use after the end of a scope", Check::Scope, false, kMemory, "valid-deref"},
    {"access outside a member", Check::Member, false},
    {"write to a string literal", Check::Const, false, kMemory, "valid-deref"},
    {"write to a const object", Check::Const, false, kMemory, "valid-deref"},
    {"misaligned access", Check::Alignment, false},
    {"copy between overlapping memory", Check::Overlap, false},
    {"bad size of a variable-length array", Check::ArraySize, false},
    {"reached what is marked as unreachable", Check::Unreachable, true},
    {"bad argument", Check::Library, false},
    {"data race", Check::Race, false, Property::NoDataRace, "no-data-race"},
    {"data race", Check::Race, false, Property::NoDataRace, "no-data-race"},
    {"deadlock", Check::Deadlock, true},
    {"memory leak", Check::Leak, false, kMemory, "valid-memtrack"},
    {"memory that is not freed by the end", Check::Cleanup, false, Property::ValidMemcleanup,
     "valid-memcleanup"},
    {"allocation past the limits", std::nullopt, true},
    {"write that the assigns clause does not allow", std::nullopt, false},
    {"free that the frees clause does not allow", std::nullopt, false},
    {"invalid pointer given to a primitive of CBMC", Check::PointerPrimitive, false},
    {"unsigned overflow", Check::UnsignedOverflow, false},
    {"conversion that changes the value", Check::Conversion, false},
    {"pointer arithmetic outside an object", Check::PointerOverflow, false},
    {"float overflow", Check::FloatOverflow, false},
    {"result that is not a number", Check::NotANumber, false},
});
static_assert(kFaults.size() == static_cast<std::size_t>(ir::Fault::NotANumber) + 1);

constexpr auto kCheckNames = std::to_array<std::string_view>({"overflow",
                                                              "division",
                                                              "shift",
                                                              "bounds",
                                                              "null",
                                                              "free",
                                                              "scope",
                                                              "member",
                                                              "const",
                                                              "alignment",
                                                              "overlap",
                                                              "vla",
                                                              "unreachable",
                                                              "library",
                                                              "race",
                                                              "deadlock",
                                                              "leak",
                                                              "pointer-primitive",
                                                              "unsigned-overflow",
                                                              "conversion",
                                                              "pointer-overflow",
                                                              "float-overflow",
                                                              "nan",
                                                              "cleanup",
                                                              "termination"});
static_assert(kCheckNames.size() == static_cast<std::size_t>(Check::Termination) + 1);

}  // namespace

const FaultInfo& info(ir::Fault fault) { return kFaults.at(static_cast<std::size_t>(fault)); }

std::span<const std::string_view> check_names() { return kCheckNames; }

std::set<Check> default_checks() {
  std::set<Check> checks;
  for (std::size_t i = 0; i < static_cast<std::size_t>(Check::Leak); ++i)
    checks.insert(static_cast<Check>(i));
  return checks;
}

Checks::Checks(const Semantics& semantics, std::optional<Property> property) : property_(property) {
  const std::set<Check> checks = semantics.checks.value_or(property ? std::set<Check>() : default_checks());
  for (std::size_t i = 0; i < kFaults.size(); ++i) {
    const FaultInfo& fault = kFaults.at(i);
    checked_[i] = (fault.check && checks.contains(*fault.check)) || (property && fault.property == property);
  }
}

ir::Faults Checks::left_out() const {
  ir::Faults faults = 0;
  for (unsigned i = 0; i < static_cast<unsigned>(ir::Fault::TooLarge); ++i) {
    if (const auto fault = static_cast<ir::Fault>(i); stops_at(fault) && !has(fault))
      faults |= ir::set_of(fault);
  }
  return faults;
}

bool Checks::stops_at(ir::Fault fault) const {
  if (has(fault)) return true;
  // To `valid-deref` only the bounds of the whole object matter, so the run has to get as far as those.
  if (property_ == kMemory && fault == ir::Fault::Index) return false;
  // A program that oversteps an array and then ends has still not cleaned up.
  if (property_ == Property::ValidMemcleanup && (fault == ir::Fault::Index || fault == ir::Fault::Bounds))
    return false;
  return info(fault).stops;
}

}  // namespace hone::c::detail
