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
  };

  /// Something that has an address. A pointer is the id of one, and an offset in bytes. Null has the id 0.
  struct Object {
    std::string name;  ///< A variable's or a function's, or such as `malloc@12`. Empty for a temporary.
    std::optional<ir::ObjectId> declared = {};
    std::optional<InstanceId> instance = {};  ///< Unless it is static.
    std::int64_t id = 0;
    /// If not 0, it stands for all that an allocation makes, which have the ids from `id` on. The n-th is
    /// stored from `n * stride` on.
    std::int64_t stride = 0;
  };

  /// What a variable of the program holds. An array is indexed by the offset: in bytes for bit-vectors, and
  /// for mathematical integers in multiples of the type's size. A `kBool` is a Boolean.
  struct Cell {
    enum class Part : std::uint8_t {
      Value,        ///< Of a number; or the offset of a pointer.
      Target,       ///< The id of a pointer.
      Bytes,        ///< Of an object that is seen as several types.
      Bookkeeping,  ///< Sizes, counters, stacks.
    };
    Part part = Part::Bookkeeping;
    std::uint32_t object = 0;
    ir::Type type = {};
    std::string path = {};  ///< Of a scalar in a struct.
  };

  struct Step {
    enum class Kind : std::uint8_t {
      Plain,
      Input,        ///< Its first choice is the value: a Boolean, a number, bits, or the id of a pointer.
      Enter,        ///< Into the function of its target's instance.
      Leave,        ///< Back from there.
      Failure,      ///< `text` says which.
      Unsupported,  ///< `text` names the construct.
      Excess,       ///< It may do more than the program can, as `text` says. A run through it shows nothing.
    };
    Kind kind = Kind::Plain;
    InstanceId instance = 0;
    const ir::Function::Edge* edge = nullptr;  ///< What it comes from. Null for a step that is made up.
    std::string text = {};
  };

  struct Loop {
    LocationId head;
    InstanceId instance;
    const ir::Function::Loop* loop;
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
  Program program;
  std::vector<Instance> instances;
  std::vector<Object> objects;
  std::vector<Cell> cells;  ///< For each variable.
  std::vector<Step> steps;  ///< For each edge.
  std::vector<Loop> loops;
  std::vector<Procedure> procedures;
  std::vector<Call> calls;
  std::vector<Term> stack;  ///< The variables that make up the stack.
  LocationId unsupported = 0;
  bool needs_bits = false;
  std::set<std::string> left_out;  ///< Kinds of undefined behaviour.
};

Lowered lower(Context& ctx, std::shared_ptr<const ir::Unit> unit, const Semantics& semantics,
              Integers integers);

/// `file:line:column`.
std::string describe(const ir::Unit& unit, ir::Where where);

}  // namespace hone::c::detail
