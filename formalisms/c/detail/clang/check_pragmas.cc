#include "hone/formalisms/c/detail/clang/check_pragmas.h"

#include <algorithm>

#include <llvm/ADT/StringSwitch.h>

namespace hone::c::front {
namespace {

/// 0 for a name that is not known.
ir::Faults faults_named(llvm::StringRef name) {
  using enum ir::Fault;
  using ir::set_of;
  return llvm::StringSwitch<ir::Faults>(name)
      .Case("pointer", set_of(Bounds, Freed, Null, Scope, Member))
      .Case("bounds", set_of(Index))
      .Case("div-by-zero", set_of(Division))
      .Case("signed-overflow", set_of(Overflow, ShiftOverflow))
      .Case("undefined-shift", set_of(Shift))
      .Case("unsigned-overflow", set_of(UnsignedOverflow))
      .Case("conversion", set_of(Conversion))
      .Case("pointer-overflow", set_of(PointerOverflow))
      .Case("pointer-primitive", set_of(PointerPrimitive))
      .Case("float-overflow", set_of(FloatOverflow))
      .Case("nan", set_of(NotANumber))
      .Default(0);
}

}  // namespace

bool CheckPragmas::add(clang::SourceLocation location, llvm::StringRef text) {
  const auto take = [&](llvm::StringRef word) { return (text = text.ltrim()).consume_front(word); };
  if (!take("check")) return false;
  if (take("push")) {
    stack_.push_back(stack_.back());
  } else if (take("pop")) {
    if (stack_.size() == 1) return false;
    stack_.pop_back();
  } else {
    const bool enables = take("enable");
    if (!enables && !take("disable")) return false;
    while (take("\"")) {
      const ir::Faults faults = faults_named(text.split('"').first);
      text = text.split('"').second;
      if (faults == 0) return false;
      State& state = stack_.back();
      state = enables ? State{state.enabled | faults, state.disabled & ~faults}
                      : State{state.enabled & ~faults, state.disabled | faults};
    }
  }
  changes_.emplace_back(location, stack_.back());
  return true;
}

CheckPragmas::State CheckPragmas::at(const clang::SourceManager& sources,
                                     clang::SourceLocation location) const {
  const auto next = std::ranges::partition_point(changes_, [&](const auto& change) {
    return location.isValid() && sources.isBeforeInTranslationUnit(change.first, location);
  });
  return next == changes_.begin() ? State() : std::prev(next)->second;
}

}  // namespace hone::c::front
