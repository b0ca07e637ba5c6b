#pragma once

#include <array>

#include "hone/core/threads/sharing.h"

namespace hone::threads {

/// What a step does to memory. Its terms are over the thread's own state before the step, and the locals of
/// the step.
struct Event {
  enum class Kind : std::uint8_t { Read, Write, Fence };
  /// The cell of the write and the read that pass control from one thread to another.
  static constexpr std::uint32_t kHandOver = UINT32_MAX;

  Kind kind;
  Term when = kTrue;
  std::uint32_t cell = kHandOver;
  std::optional<Term> index = {};
  std::vector<Term> value = {};  ///< For each variable of the cell. Those of a read are locals.
  ConcurrentProgram::Tags tags = {};
  std::optional<ThreadId> thread = {};  ///< If it is the first or the last event of another thread.
  /// Each step that others can depend on has a bit. These are empty unless the memory model speaks of
  /// dependencies.
  std::optional<Term> own_bit = {};
  std::vector<Term> dependencies = {};  ///< In the order of `MemoryModel::Base`, from `Address` on.
};

/// A concurrent program whose threads meet only through events. A statement reads a shared variable where its
/// terms need it, with `ite` evaluating one side, and writes one unless the new value is the variable itself.
/// While the first thread is alone it has no events, and what it leaves in the shared variables are their
/// initial values.
struct EventProgram {
  struct Step {
    Relation relation;  ///< Its locals are those of the edge, and then the values that it reads.
    std::vector<Event> events = {};
  };

  /// Throws `Unsupported` on a statement that uses a shared array as a whole.
  EventProgram(Context& ctx, const ConcurrentProgram& program, const Sharing& sharing);

  bool can_race(const Event& event) const {
    return event.cell != Event::kHandOver && cells[event.cell].can_race;
  }

  std::vector<Variable> variables;       ///< Those of the program come first.
  std::vector<Update> initial;           ///< For some of the others.
  std::size_t without_dependencies = 0;  ///< So many variables come before those that follow dependencies.
  std::vector<ConcurrentProgram::Cell> cells;
  std::vector<Step> steps;  ///< For each edge.
  MemoryModel model;        ///< With the common axioms.
};

}  // namespace hone::threads
