#pragma once

#include "hone/core/threads/concurrent_program.h"

namespace hone {

enum class Architecture : std::uint8_t { C, X86, AArch64, RiscV };

/// Whether some architecture has events with this tag.
bool is_known_set(std::string_view name);

/// By the sets that the model speaks of. Nothing if it has none that tell.
std::optional<Architecture> architecture_of(const MemoryModel& model);

/// An operation of C on memory.
struct Operation {
  enum class Kind : std::uint8_t { Access, Update, Fence };
  enum class Order : std::uint8_t { Plain, Relaxed, Acquire, Release, AcquireRelease, Sequential };

  Kind kind;
  Order order;
  bool writes = false;  ///< Of an `Access`.
};

/// The tags and the fences that it gets, by the usual mapping of compilers.
ConcurrentProgram::Action action_for(Architecture architecture, Operation operation);

}  // namespace hone
