#pragma once

#include <set>
#include <variant>

#include "hone/core/horn_system.h"
#include "hone/core/program.h"
#include "hone/core/threads/memory_model.h"

namespace hone {

using ThreadId = std::uint32_t;

/// Threads over shared variables. The first runs from the start, and each other once an edge has started it.
/// Without a memory model, a run interleaves their edges. It is safe if no thread can reach an error
/// location.
struct ConcurrentProgram {
  static constexpr std::size_t kMostThreads = 64;
  /// The sets of a memory model that an event is in.
  using Tags = std::vector<std::string>;

  /// It has the locations that can be reached from its start. Threads have only error locations in common.
  struct Thread {
    std::string name;
    LocationId start;
    LocationId end;
    std::optional<ThreadId> follows = {};  ///< It cannot be started before that one.
    /// It can be started any number of times, and no edge joins it. Any other thread can be started once.
    bool is_replicated = false;
    /// The edge that starts it may set these, and no other edge of another thread uses them. Each instance of
    /// a replicated thread has its own.
    std::vector<Term> locals = {};
    std::optional<Term> identity = {};  ///< A local whose value differs between any two instances.
  };

  /// What an edge does besides its statement.
  struct Action {
    std::optional<ThreadId> starts = {};  ///< A later thread, which only this thread starts.
    std::optional<ThreadId> joins = {};   ///< The edge waits for its end.
    bool only_watches =
        false;  ///< A hint: the thread stops here, to see whether the others race or deadlock.
    /// The rest speak to a memory model. These two are of the accesses of the statement. With tags, starting
    /// and joining are a write and a read too.
    Tags read_tags = {};
    Tags write_tags = {};
    Tags fence_before = {};  ///< No tags, no fence.
    Tags fence_after = {};
    bool is_update = false;         ///< It reads and writes one location in one atomic instruction.
    bool is_exclusive = false;      ///< Such a write is paired with the last such read.
    bool branches = false;          ///< What follows has a control dependency on its guard.
    bool depends_on_write = false;  ///< Its results do, as they otherwise do on its reads.
    bool reads_last =
        false;  ///< It reads what is last in coherence, unseen by the model, and writes as no thread.
    /// It gives up a lock, or waits to take that back, and the thread does nothing else in between.
    bool pauses = false;
    bool needs_race = false;  ///< It can be taken only in an execution that has a data race.
  };

  /// Variables that make up one location of memory, or one array of locations.
  struct Cell {
    std::vector<Term> variables;
    Tags initial_tags = {};
    bool can_race = true;         ///< Otherwise it only helps to model the program.
    bool is_always_seen = false;  ///< Its accesses are events even if only one thread makes them.
  };

  /// The edges of all threads. A step of a replicated thread may have one more choice, which says which
  /// instance moves, counting from 0 as they are started. Under a memory model, see `Run::communication`.
  using Counterexample = Run;

  /// A proof about the program that `interleave` makes with these choices.
  struct Interleavings {
    /// For each of its locations in order, a bit for each thread that moves; 0 for all.
    std::vector<std::uint64_t> moving;
    Program::Invariant invariant;
    /// They are left out of that program, in which each use of one finds any value.
    std::vector<Term> ignored = {};
  };
  /// A solution of the `modular_clauses`.
  struct Modular {
    std::vector<HornSystem::Predicate> predicates;
    std::vector<Term> definitions;
  };
  /// No consistent execution fails within these rounds of each loop, or goes further.
  struct Bounded {
    struct Proof;
    std::map<LocationId, std::uint32_t> rounds;
    std::shared_ptr<const Proof> proof = nullptr;  ///< It can be found again, and is not stored.
  };
  struct Invariant {
    std::variant<Interleavings, Modular, Bounded> proof;
  };

  Program
      code;  ///< Each statement is a `Relation`, and the initial location is the start of the first thread.
  std::vector<Thread> threads;
  std::set<LocationId> atomic = {};  ///< While a thread is at one of these, no other moves.
  std::map<EdgeId, Action> actions = {};
  std::shared_ptr<const MemoryModel> memory_model = nullptr;  ///< With one, no location is atomic.
  std::vector<Cell> cells = {};  ///< A variable that is in none is a cell by itself.

  const Action& action(EdgeId edge) const;
  const Relation& relation(EdgeId edge) const { return *code.edges[edge].statement.as_relation(); }
  bool fails(EdgeId edge) const { return code.locations[code.edges[edge].target].error; }
};

}  // namespace hone
