#pragma once

#include <vector>

#include "hone/core/graph.h"
#include "hone/formalisms/c/lowered.h"

namespace hone::c::detail {

/// The whole program as one graph, with a copy of a function for each call of it. Functions that are
/// recursive, or too large to copy, have one copy, and their calls carry no data: that goes through objects
/// of their own. In its expressions, `Address` names a flat object, and that includes the functions.
struct Flat {
  struct Object {
    enum class Kind : std::uint8_t {
      Variable,
      Argument,
      Result,
      Function,
      Heap,
      Stack,
      Argv,
      Strings,
      External
    };
    Kind kind;
    Lowered::Object shown;
    std::optional<std::uint64_t> size = {};
    std::uint64_t alignment = 1;
    /// Of calls, and then of blocks. What is deeper never outlives what is less deep.
    std::pair<std::uint32_t, std::uint32_t> depth = {};
    ir::Object::Linkage linkage = ir::Object::Linkage::None;
    bool is_literal = false;
    bool file_scope = false;
    bool is_defined_elsewhere = false;
    bool starts_assigned = true;  ///< No read can come before the first write or declaration.
    bool repeats = false;         ///< Its life can start more than once.

    bool escapes = false;       ///< Its address is used for more than to load and store.
    bool is_new = false;        ///< A function whose contract is enforced allocates it.
    bool is_contended = false;  ///< One thread may write it while another, but for locks, could use it.

    /// Whether several of it can be alive at once.
    bool is_many() const { return kind >= Kind::Strings || (repeats && is_allocated()); }
    bool is_allocated() const { return kind == Kind::Heap || kind == Kind::Stack; }
    bool is_constant() const { return is_literal || (shown.shape && shown.shape->is_const); }
  };
  struct Edge {
    ir::NodeId source;
    ir::NodeId target;
    /// `Call` names a procedure, and `Allocate` its object, by `number`. An `End` may have pointers to what
    /// it ends as its `operands`.
    ir::Instruction instruction;
    Lowered::Step step;
  };

  /// A copy of a thread's function, for one thread; or, if it `is_replicated`, for any number.
  struct Thread {
    std::string name;
    ir::NodeId start;
    ir::NodeId end;
    ir::ObjectId result;
    ThreadId parent = 0;
    std::optional<ThreadId> follows = {};
    bool is_replicated = false;
    std::vector<ir::ObjectId> parameters = {};  ///< The first is its handle.
  };

  /// Deeper than any call that is inlined.
  static constexpr std::uint32_t kProcedureDepth = 1U << 30U;
  /// All memory that is not the program's own.
  static constexpr ir::ObjectId kExternal = 0;

  std::vector<Lowered::Instance> instances;
  std::vector<Object> objects;
  std::uint32_t node_count = 0;  ///< It starts at node 0.
  std::vector<Edge> edges;
  std::vector<Lowered::Loop> loops;
  std::vector<Lowered::Checkpoint> checkpoints;
  std::vector<Lowered::Procedure> procedures;
  std::vector<Thread> threads;          ///< None unless the program starts one. It then has no procedures.
  std::vector<ir::Instruction> ghosts;  ///< Stores that have yet to be put before the start.

  /// It goes past a call of a procedure and the start of a thread, and with `into_calls` also into them.
  Graph flow(bool into_calls) const;
};

/// Without the code that is never run. The unit must outlive the result.
Flat flatten(const ir::Unit& unit);

inline constexpr const char* kJoinOfMany = "joining one of any number of threads";

bool ends_the_run(ir::Instruction::Kind kind);

/// Whether an instruction writes to the pointer that is its first operand.
bool has_destination(const ir::Instruction& instruction);
/// For one that has a destination.
ir::Type type_written_by(const ir::Instruction& instruction);

/// Calls `visit` on each part of an expression.
void for_each_part(const ir::Expression& expression, const std::function<void(const ir::Expression&)>& visit);

/// Calls `visit` on each object whose address an instruction uses for more than to load from or store to it.
void for_each_escape(const ir::Unit& unit, const ir::Instruction& instruction,
                     const std::function<void(ir::ObjectId)>& visit);

}  // namespace hone::c::detail
