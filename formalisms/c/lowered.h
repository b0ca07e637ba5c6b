#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "hone/formalisms/c/detail/ir.h"
#include "hone/formalisms/c/model.h"

namespace hone::c::detail {

/// One inlined copy of a function.
using InstanceId = std::uint32_t;

/// A C program as a `Program`, and what each part of that stands for. Every statement is a `Relation`.
struct Lowered {
  struct Instance {
    ir::FunctionId function;
    /// The instance that it is inlined into, however deeply: 0 for the program, or one that is called through
    /// a stack.
    InstanceId procedure;
    std::uint32_t depth = 0;  ///< Of calls.
    /// For a function of the library: where the program calls it, and by which name.
    ir::Where called_at = {};
    std::string called_as = {};
    InstanceId caller = 0;  ///< For the first of a thread, the one that starts it.
    ThreadId thread = 0;
  };

  /// Something that has an address. A pointer is the id of one, and an offset in bytes. Null has the id 0.
  struct Object {
    std::string name;  ///< A variable's or a function's, or such as `malloc@12`. Empty for a temporary.
    std::optional<ir::ObjectId> declared = {};
    std::optional<InstanceId> instance = {};  ///< Unless it is static.
    std::shared_ptr<const ir::Shape> shape = nullptr;
    std::int64_t id = 0;
    bool many = false;       ///< It stands for all that an allocation makes, which have the ids from `id` on.
    bool has_lives = false;  ///< Each time that it is made, it has the next id.
    bool is_argument = false;          ///< It stands for the strings of `argv`.
    bool is_hidden = false;            ///< It belongs to the library.
    std::optional<Term> next_id = {};  ///< Of many.
  };

  /// What a variable of the program holds. A `kBool` is a Boolean.
  struct Cell {
    enum class Part : std::uint8_t {
      Value,        ///< Of a number; or the offset of a pointer.
      Target,       ///< The id of a pointer.
      Bytes,        ///< A value that has no name in C.
      Bookkeeping,  ///< Sizes, counters, stacks.
    };
    Part part = Part::Bookkeeping;
    std::uint32_t object = 0;
    ir::Type type = {};
    std::string path = {};  ///< Of a scalar in a struct or an array.
  };

  /// These two are for people. Their terms are over the state before a step and its choices.
  struct Write {
    Term happens;
    Term target;
    Term offset;
    ir::Type type;
    Term value;
    Term value_target = {};
  };
  struct Culprit {
    Term target;
    Term offset;
    Term size;   ///< Of the object.
    Term bytes;  ///< Of the access.
  };

  struct Step {
    enum class Kind : std::uint8_t {
      Plain,
      Input,      ///< Its first choice is the value: a Boolean, a number, bits, or the id of a pointer.
      Enter,      ///< Into the function of its target's instance.
      Leave,      ///< Back from there.
      Failure,    ///< `text` says which.
      Assertion,  ///< One is about to be tested.
      Cover,      ///< A goal is met, as `text` says.
      Load,       ///< A part of its `edge`, before which another thread may move.
      Watch,      ///< Its thread stops for good, to show a race or a deadlock. `text` says what it would do.

      Unsupported,  ///< `text` names the construct.
      Excess,       ///< It may do more than the program can, as `text` says. A run through it shows nothing.
    };
    Kind kind = Kind::Plain;
    InstanceId instance = 0;
    const ir::Function::Edge* edge = nullptr;  ///< What it comes from. Null for a step that is made up.
    std::string text = {};
    ir::Where where = {};   ///< In the library, that of the call.
    InstanceId callee = 0;  ///< Of `Enter` and `Leave`.
    std::optional<ir::Fault> fault = {};
    std::optional<Culprit> culprit = {};
    std::vector<Write> writes = {};
  };

  /// Where two operands can fail whose order C leaves open. A failure of the one that is lowered first can
  /// hide one of the other.
  struct Rivals {
    std::set<ir::Where> first;
    std::set<ir::Where> second;
  };

  struct Loop {
    LocationId head;
    InstanceId instance;
    const ir::Function::Loop* loop;
  };
  struct Checkpoint {
    LocationId location;
    InstanceId instance;
    const ir::Function::Checkpoint* original;
  };

  /// A function that is called through a stack.
  struct Procedure {
    InstanceId instance;
    LocationId entry;
    LocationId exit;
    std::vector<Term> locals = {};  ///< A call chooses their values, in this order.
    std::vector<Term> arguments = {};
    std::vector<Term> results = {};
  };
  struct Call {
    std::uint32_t procedure;
    EdgeId enter;
    EdgeId leave;
  };

  std::shared_ptr<const ir::Unit> unit;
  Integers integers = Integers::Mathematical;
  Semantics semantics;
  std::optional<Property> property;
  bool is_modular = false;  ///< It is one function, to be checked against its contract.
  /// Its runs are not cut short by what only bounds the model, and some edges come to be accepting.
  bool is_for_termination = false;
  Program program;
  std::optional<ConcurrentProgram> threads;  ///< Without its code, which is the `program`.
  std::vector<Instance> instances;
  std::vector<Object> objects;
  std::vector<Cell> cells;  ///< For each variable.
  std::vector<Step> steps;  ///< For each edge.
  std::vector<Loop> loops;
  std::vector<Checkpoint> checkpoints;
  std::vector<Procedure> procedures;
  std::vector<Call> calls;
  std::vector<Rivals> rivals;
  std::vector<Term> stack;  ///< The variables that make up the stack.
  LocationId unsupported = 0;
  bool needs_bits = false;
  std::set<std::string> left_out;  ///< Kinds of undefined behaviour.
};

/// So many ids has an object that stands for many.
inline constexpr std::int64_t kMostObjects = std::int64_t{1} << 40;

Lowered lower(Context& ctx, std::shared_ptr<const ir::Unit> unit, const Semantics& semantics,
              std::optional<Property> property, Integers integers, bool is_modular = false,
              bool is_for_termination = false);

/// `file:line:column`.
std::string describe(const ir::Unit& unit, ir::Where where);

}  // namespace hone::c::detail
