#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

/// A C program with its syntax and its aggregates taken apart: graphs of instructions that load and store
/// scalars. The part that links Clang makes it and knows nothing else of hone, so this uses the standard
/// library only.
namespace hone::c::ir {

/// Where the user wrote something: for a macro, where it is used. Line 0 means nowhere.
struct Where {
  std::uint32_t file = 0;  ///< Among `Unit::files`.
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  bool operator==(const Where&) const = default;
};

/// A scalar type. An enumeration is its underlying type, and `_Bool` is `{Unsigned, 1}` and takes a byte.
/// A float has 32, 64, 80 or 128 bits. `{Pointer, 8}` is a byte of untyped memory, which may be part of a
/// pointer.
struct Type {
  enum class Kind : std::uint8_t { Signed, Unsigned, Float, Pointer };
  Kind kind = Kind::Signed;
  std::uint32_t bits = 0;

  std::uint32_t bytes() const { return (bits + 7) / 8; }
  auto operator<=>(const Type&) const = default;
};
inline constexpr Type kBool{Type::Kind::Unsigned, 1};

using ObjectId = std::uint32_t;
using FunctionId = std::uint32_t;
using NodeId = std::uint32_t;

/// A variable, a temporary or a string literal.
struct Object {
  struct Leaf {
    std::string path;  ///< Such as `.next` or `.pair.first`; empty if the object is a scalar.
    std::uint64_t offset;
    Type type;
  };
  std::string name;  ///< Empty for a temporary. Need not be unique.
  Where where;
  /// Set for a parameter, an automatic variable or a temporary.
  std::optional<FunctionId> function;
  /// In bytes; nothing for a variable-length array.
  std::optional<std::uint64_t> size;
  /// Its scalars, if it has no array or union in it and at most 64 of them. Each byte that holds bit-fields
  /// is an
  /// `{Unsigned, 8}`.
  std::vector<Leaf> leaves;
  bool file_scope = false;
};

struct Expression;
using Value = std::shared_ptr<const Expression>;

/// It has no side effects, but evaluating it can be undefined. No conversion is implicit: both operands of an
/// arithmetic operator or a comparison have one type, except for shifts. Conditions and comparisons are
/// `kBool`.
struct Expression {
  enum class Op : std::uint8_t {
    Constant,  ///< `digits`: an integer in decimal, or the IEEE bits of a float; for 80 bits, without the
               ///< explicit one.
    Address,   ///< Of the object `number`.
    Function,  ///< A pointer to the function `number`.
    Load,      ///< From a pointer.
    /// Between arithmetic types, or from a pointer to `kBool`. Between pointers and other integers only as a
    /// last resort: the integer then points nowhere, and a pointer that points somewhere has no known
    /// integer.
    Convert,
    // clang-format off
    Negate, Complement, Add, Subtract, Multiply, Divide, Remainder, ShiftLeft, ShiftRight, BitAnd, BitOr, BitXor,
    Equal, Less, LessEqual,  // Also on pointers.
    Not, And, Or, Choose,    // The last three evaluate only what they need, like `&&`, `||` and `?:`.
    Abs, Sqrt, Floor, Ceil, Trunc, Round, Rint, IsNan, IsInfinite, IsNormal, IsNegative,  // On floats.
    // clang-format on
    Offset,    ///< A pointer, plus an integer of any type times `number` bytes. `number` may be negative.
    Distance,  ///< The first pointer minus the second, in units of `number` bytes.
    Precedes,  ///< Whether two pointers are into different objects, or the first is not after the second.
    Size,      ///< In bytes, of the allocation that a pointer is the start of.
    Bounded,   ///< An array subscript, unchanged. It is undefined unless it is at least 0 and below `number`.
    /// A pointer, unchanged, whose target is seen as the C type with the id `number`. Converting `A*` to `B*`
    /// views it as both, and to or from `void*` as the other alone. A member of a union views it as the union
    /// and as the member. An object that is only ever viewed as one type is taken to be read as it was
    /// written.
    View,
  };
  Op op;
  Type type;
  std::vector<Value> operands = {};
  std::int64_t number = 0;
  std::string digits = {};
};

struct Instruction {
  enum class Kind : std::uint8_t {
    Skip,
    Assume,  ///< Blocks unless `operands[0]` holds. A branch is two edges, with a value `c` and with
             ///< `Not(c)`.
    Store,   ///< To the pointer `operands[0]`, the value `operands[1]`.
    /// To the pointer `operands[0]`, any value of `type`: what the function `text` returns, which has no
    /// body. If `text` is empty, the value is an argument of the entry function.
    Input,
    /// The object `number` starts its life, with indeterminate contents unless it is `zeroed`. For a
    /// variable-length array, `operands[0]` is the size in bytes. An object that is never declared is
    /// indeterminate too.
    Declare,
    /// To the pointer `operands[0]`, the address of `operands[1]` new bytes. `text` is `malloc`, `calloc` or
    /// `alloca`.
    Allocate,
    Free,     ///< Of the pointer `operands[0]`, which may be null.
    Clobber,  ///< The function `text`, which has no body, may write all that the pointer `operands[0]` leads
              ///< to. Further operands are pointers that it may store there.
    /// Of the function `number`, with one operand for each parameter. If it has a result, one more operand
    /// may point to where that goes.
    Call,
    Fail,  ///< The property is violated, as `text` says. The edge's target means nothing, as for the next
           ///< two.
    Exit,  ///< The program ends.
    Unsupported,  ///< `text` names what cannot be modelled. It matters only if it is reached.

    // The rest are for contracts, and are replaced before lowering.
    Violate,  ///< The obligation `number` does not hold. The run goes on.
    Summary,  ///< A call of the function `number` by its contract. It is given the pointers in `operands`.
    Recheck,  ///< Something has been written through a pointer.
    Trust,    ///< A function that keeps to the refinements may have written.
    Keep,     ///< The pointer `operands[0]` has been stored where other functions can find it.
    Return,   ///< The pointer `operands[0]` is returned.
  };
  Kind kind = Kind::Skip;
  std::vector<Value> operands = {};
  std::int64_t number = 0;
  Type type = {};
  bool zeroed = false;
  std::string text = {};
};

/// An aggregate is passed as a pointer, from which the callee copies it. It is returned through a pointer
/// that is the first parameter.
struct Function {
  static constexpr NodeId kEntry = 0;
  static constexpr NodeId kExit = 1;
  struct Edge {
    NodeId source;
    NodeId target;
    Instruction instruction;
    Where where;  ///< Of the statement or the call; for a branch, of its controlling expression.
    /// For a branch of `if`, `while`, `for` or `do`: where that keyword is, and whether the condition holds.
    std::optional<std::pair<Where, bool>> decision = {};
  };
  struct Loop {
    NodeId head;                    ///< Just before the condition of `while` or `for`, or the body of `do`.
    Where where;                    ///< Of the keyword.
    std::vector<ObjectId> visible;  ///< The named locals that are in scope there, and not hidden.
  };

  std::string name;
  Where where;
  std::vector<ObjectId> parameters;  ///< Scalars.
  std::optional<ObjectId> result;    ///< A scalar, which `return` stores to.
  std::uint32_t node_count = 2;
  std::vector<Edge> edges;  ///< None for a function without a body, which is only ever pointed to.
  std::vector<Loop> loops;
};

/// A function that the program calls and does not define, and that hone has no model of; or
/// `__VERIFIER_nondet_*`,
/// `__VERIFIER_assume`, or an error function without a body.
struct External {
  std::string name;
  std::optional<Type> result;  ///< Nothing for `void` and for an aggregate.
  /// The head of a definition that can stand in for it in a file without headers, as in `unsigned int
  /// name(void)`.
  std::string head;
};

struct Unit {
  struct File {
    std::string path;
    std::string text;
  };
  std::uint32_t pointer_bits = 0;
  std::vector<File> files;  ///< Those that a `Where` names; first the ones that were asked for.
  std::vector<Object> objects;
  /// Only what the entry can come to use. The first one is made up: it declares and initialises the objects
  /// of static storage, and then calls the entry function.
  std::vector<Function> functions;
  std::vector<External> externals;
  /// Whether it is one function out of a program. A pointer from outside is then valid unless it is null, and
  /// may lead to the static objects.
  bool is_modular = false;
};

}  // namespace hone::c::ir
