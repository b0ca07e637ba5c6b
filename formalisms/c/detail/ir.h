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
  auto operator<=>(const Where&) const = default;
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

/// How the bytes of a C type are divided.
struct Shape {
  struct Member {
    std::string name;  ///< Empty for an anonymous one.
    std::uint64_t offset;
    std::shared_ptr<const Shape> shape;
  };
  std::uint64_t size = 0;  ///< 0 if it is not fixed.
  std::optional<Type> scalar = {};
  std::shared_ptr<const Shape> element = nullptr;
  std::vector<Member> members = {};  ///< Without bit-fields.
  bool is_const = false;
  bool has_const = false;  ///< It, or some part of it, is.
};

/// A variable, a temporary or a string literal.
struct Object {
  /// How code outside the program can come at a static object without being given its address.
  enum class Linkage : std::uint8_t { None, ThroughFunctions, ByName };

  std::string name;  ///< Empty for a temporary. Need not be unique.
  Where where;
  /// Set for a parameter, an automatic variable or a temporary.
  std::optional<FunctionId> function;
  /// In bytes; nothing for a variable-length array.
  std::optional<std::uint64_t> size;
  std::shared_ptr<const Shape> shape = nullptr;
  std::uint64_t alignment = 1;
  /// How many blocks are around it. Parameters are at 1, and the result at 0.
  std::uint32_t depth = 0;
  Linkage linkage = Linkage::None;
  bool file_scope = false;
  bool is_literal = false;
  bool has_volatile = false;
  bool is_thread_local = false;
  bool is_defined_elsewhere = false;
};

inline Object scalar_object(Type type, Where where, std::optional<FunctionId> function) {
  return {"", where, function, type.bytes(), std::make_shared<const Shape>(Shape{type.bytes(), type})};
}

/// The size of the largest object that a machine can hold.
constexpr std::int64_t largest_object(std::uint32_t pointer_bits) {
  return pointer_bits > 32 ? std::int64_t{1} << 56 : (std::int64_t{1} << 31) - 1;
}

/// What can go wrong in a run, besides an assertion.
enum class Fault : std::uint8_t {
  // clang-format off
  Overflow, ShiftOverflow, FloatRange, Division, Shift, Index, Bounds, Freed, Null, SecondFree, InvalidFree, Scope,
  Member, Literal, Const, Alignment, Overlap, ArraySize, Unreachable, Library, Race, RaceSomewhere, Deadlock, Lost, NotFreed, TooLarge,
  // These are failures wherever the program has been translated to look for them.
  NotAssignable, NotFreeable, PointerPrimitive, UnsignedOverflow, Conversion, PointerOverflow, FloatOverflow, NotANumber,
  // clang-format on
};

using Faults = std::uint64_t;
constexpr Faults set_of(auto... faults) {
  return (Faults{0} | ... | (Faults{1} << static_cast<unsigned>(faults)));
}

/// The `text` of an `Allocate` that never fails, and of a `Store` that changes nothing.
inline constexpr const char* kSureAllocation = "is_fresh";
inline constexpr const char* kSameValue = "the same value";
/// How the names of objects start that serve contracts.
inline constexpr const char* kGhost = "__hone_";
/// The start of the name of a ghost for what some library functions share without a lock.
inline constexpr const char* kLibraryState = "__hone_state of ";

/// The `text` of a `Store` of a new thread's handle, and of an `Assume` that waits for a lock.
inline constexpr const char* kHandle = "the handle of a thread";
inline constexpr const char* kForLock = "for a lock";
/// That of an `Assume` that waits to be woken. What it reads may be freed as soon as it has been.
inline constexpr const char* kForWaking = "to be woken";

/// Of an access or a fence.
enum class Order : std::uint8_t { Plain, Relaxed, Acquire, Release, AcquireRelease, Sequential };

struct Expression;
using Value = std::shared_ptr<const Expression>;

/// It has no side effects, but evaluating it can be undefined. No conversion is implicit: both operands of an
/// arithmetic operator or a comparison have one type, except for shifts. Conditions and comparisons are
/// `kBool`.
struct Expression {
  /// What `Inspect` tells of a pointer's object. The last three are conditions.
  enum class Aspect : std::uint8_t { Identity, Offset, Size, IsAlive, IsAllocated, IsNew };

  enum class Op : std::uint8_t {
    Constant,  ///< `digits`: an integer in decimal, or the IEEE bits of a float; for 80 bits, without the
               ///< explicit one.
    Address,   ///< Of the object `number`.
    Function,  ///< A pointer to the function `number`.
    Load,      ///< From a pointer.
    /// Between any scalar types but a pointer and a float. Its `number`, and that of the arithmetic
    /// operators,
    /// holds the `Faults` that are looked for on demand.
    Convert,
    // clang-format off
    Negate, Complement, Add, Subtract, Multiply, Divide, Remainder, ShiftLeft, ShiftRight, BitAnd, BitOr, BitXor,
    Equal, Less, LessEqual,  // Also on pointers.
    Not, And, Or, Choose,    // The last three evaluate only what they need, like `&&`, `||` and `?:`.
    Abs, Sqrt, Floor, Ceil, Trunc, Round, Rint, IsNan, IsInfinite, IsNormal, IsNegative,  // On floats.
    // clang-format on
    Offset,    ///< A pointer, plus an integer of any type times `number` bytes. `number` may be negative.
    Field,     ///< A pointer to a struct, plus the `number` bytes that lead to one of its members.
    Distance,  ///< The first pointer minus the second, in units of `number` bytes.
    Precedes,  ///< Whether two pointers are into different objects, or the first is not after the second;
               ///< if `number` is 1, also whether either has come from outside.
    Extent,    ///< How many bytes there are from a pointer to the end of its object; 0 for an invalid one,
               ///< and for a dead one unless `number` is 1.
    Bounded,   ///< An array subscript, unchanged. It is undefined unless it is at least 0 and below `number`.

    Inspect,  ///< The `Aspect` `number` of a pointer.
    Apply,    ///< The uninterpreted function `digits`.
    // The rest give their first operand, a pointer, with its address unchanged.

    /// From now on it may only reach the `number` bytes that it points to.
    Member,
    /// Its target is seen as another type. If the `number` bytes that it points to hold all that it may
    /// reach, it is that of a container, and may reach the whole object again. With a negative `number` it
    /// always may.
    Cast,
    Whole,    ///< The same for an access to a struct, however the pointer has come by that type.
    Aligned,  ///< It is undefined unless the address is a multiple of `number`.
    /// It is undefined unless as many bytes as the second operand says can be accessed there. With a `number`
    /// of 0, they are those of the type that it points to.
    Span,
    Writable,  ///< It is undefined if any of so many bytes is constant.
    Inside,    ///< It is a `PointerOverflow` unless it is within a living object, or at its end.
    Volatile,  ///< The load or the store that it is the address of is volatile.
  };
  Op op;
  Type type;
  std::vector<Value> operands = {};
  std::int64_t number = 0;
  std::string digits = {};

  /// Whether it points into the object that its first operand does.
  bool is_derived_pointer() const { return op == Op::Offset || op == Op::Field || op >= Op::Member; }
  /// The pointer that it is derived from in the end.
  const Expression& base() const { return is_derived_pointer() ? operands[0]->base() : *this; }
};

struct Instruction {
  /// The `number` of an `Evaluate` that can fail, but that every run also gets past.
  static constexpr std::int64_t kOnlyLooksAhead = 1;

  enum class Kind : std::uint8_t {
    Skip,
    Assume,  ///< Blocks unless `operands[0]` holds. A branch is two edges, with a value `c` and with
             ///< `Not(c)`.
    Store,   ///< To the pointer `operands[0]`, the value `operands[1]`.
    /// To the pointer `operands[0]`, any value of `type`: what the function `text` returns, which has no
    /// body. If `text` is empty, the value is an argument of the entry function. A pointer among those is
    /// null or leads to at least `number` bytes.
    Input,
    /// The object `number` starts its life, with indeterminate contents unless it is `zeroed`. For a
    /// variable-length array, `operands[0]` is the size in bytes. An object that is never declared is
    /// indeterminate too.
    Declare,
    /// The parameter `number`, whose address is taken, starts its life with the value that it has. With a
    /// `text`, it is a local whose declaration may be passed again within its life.
    Begin,
    End,  ///< Of the lives of the `objects`. Those that are left end when their function returns.
    /// `argv` and its strings come to be, as the objects `number` and the next. `operands[0]` is `argc`.
    Arguments,
    /// To the pointer `operands[0]`, the address of `operands[1]` new bytes. `text` is `malloc`, `calloc` or
    /// `alloca`.
    Allocate,
    /// Of the pointer `operands[0]`, which may be null. If it `is_checked`, of all that the operands lead to.
    Free,
    /// The function `text`, whose body is not followed, is given the `operands`, and may write what its
    /// `reach` says. All but the first `number` of them it has promised to leave alone.
    Clobber,
    Require,    ///< Unless `operands[0]` holds, there is the `Fault` `number`. `text` may say more.
    Evaluate,   ///< The operands, since that can be undefined.
    Assertion,  ///< One is about to be tested.
    /// C leaves the order of the operands that follow open. Each of them ends with an `Operand` that has the
    /// same `number`, and whose `operands` are read later. `text` is empty on all but the last.
    Unordered,
    Operand,
    Line,   ///< A statement starts. It is there only if the task asks for lines.
    Cover,  ///< A goal has been met, as `text` says.
    Havoc,  ///< All of the object that `operands[0]` points into is indeterminate again.
    /// Up to the `EndOfFrame` with the same `number`, only the targets in `operands` may be written, and what
    /// is deeper than `depth`. A target is a pointer and a size; or a pointer twice, which may be freed.
    Frame,
    EndOfFrame,
    Excess,  ///< From here on the run may do more than the program can, as `text` says.
    /// Of the function `number`, with one operand for each parameter. If it has a result, one more operand
    /// may point to where that goes.
    Call,
    Fail,  ///< The property is violated, as `text` says. The edge's target means nothing, as for the next
           ///< two.
    Exit,  ///< The program ends.
    Unsupported,  ///< `text` names what cannot be modelled. It matters only if it is reached.

    /// Starts a thread that runs the function `number` on a number of its own and the other operands. That
    /// number goes to the
    /// pointer `operands[0]`, as a `type`.
    Spawn,
    Join,  ///< The thread with the number `operands[0]`. Its result goes to the pointer `operands[1]`, if
           ///< there is one.
    ExitThread,  ///< With the result `operands[0]`.
    Started,     ///< In a flat program, these two stand for `Spawn` and `Join`, and `number` is a thread.
    Joined,
    Section,  ///< An atomic one begins if `number` is 1, and ends if it is -1.
    Fence,
    Lock,    ///< The thread now holds the lock that `operands[0]` points to; if `number` is 0, with others.
    Unlock,  ///< It is about to release it.

    // The rest are for contracts, and are replaced before lowering.
    Violate,  ///< The obligation `number` does not hold. The run goes on.
    Summary,  ///< A call of the function `number` by its contract. It is given the pointers in `operands`.
    Recheck,  ///< Something has been written through a pointer.
    Trust,    ///< A function that keeps to the refinements may have written.
    Keep,     ///< The pointer `operands[0]` has been stored where other functions can find it.
    Return,   ///< The pointer `operands[0]` is returned.
  };
  enum class Reach : std::uint8_t {
    Nothing,     ///< It only keeps the pointers.
    Given,       ///< What its operands lead to. It does not keep them.
    Kept,        ///< Also what such functions were given earlier.
    Everything,  ///< Also the static objects that have linkage.
  };
  enum class Framed : std::uint8_t { Nothing, Call, Loop, GuessedLoop };

  Kind kind = Kind::Skip;
  std::vector<Value> operands = {};
  std::int64_t number = 0;
  Type type = {};
  bool zeroed = false;
  std::string text = {};
  bool copies = false;  ///< A store that moves bytes as they are, without looking at them.
  bool initialises = false;
  bool is_checked = false;  ///< A `Span` has already vouched for the accesses of this store.
  Reach reach = Reach::Given;
  std::vector<ObjectId> objects = {};
  std::size_t writable =
      0;  ///< Of the operands of a `Summary`, the first so many. The rest point to `const`.
  /// For the `Input` that a call returns: the parenthesis that closes the call, unless a macro hides it.
  Where call_end = {};
  std::uint32_t depth = 0;
  Framed framed = Framed::Nothing;  ///< Of a `Frame`, and of the `Call` that it is around.

  Order order = Order::Plain;
  /// It is one step with the next instruction, and both are evaluated before that. All of a step have the
  /// same `order`.
  bool joins_next = false;
  bool is_update = false;   ///< The step reads and writes one place.
  bool is_store = false;    ///< It is an atomic store.
  bool waits = false;       ///< An `Assume` that blocks until another thread makes it hold.
  bool only_fails = false;  ///< A `Require` after which no run goes on.
  /// Of a `Call` or a `Spawn`: how often the loops around it are likely to go round; 0 if there is no
  /// telling.
  std::uint32_t usual_times = 1;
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
    Faults disabled = 0;  ///< By a pragma.
  };
  struct Loop {
    NodeId head;  ///< Just before the condition of `while` or `for`, or the body of `do`.
    Where where;  ///< Of the keyword.
  };
  /// Where a witness states the invariant of a loop. Unlike a head, it has no bearing on the graph.
  struct Checkpoint {
    /// Before the condition of `while`, `for` or `do`; or at a label that a `goto` leads back to.
    NodeId node;
    Where where;                    ///< Of the keyword, or of the statement that has the label.
    std::vector<ObjectId> visible;  ///< The named locals that are in scope there, and not hidden.
    bool is_label = false;
  };

  std::string name;
  Where where;
  std::vector<ObjectId> parameters;  ///< Scalars.
  std::optional<ObjectId> result;    ///< A scalar, which `return` stores to.
  std::uint32_t node_count = 2;
  std::vector<Edge> edges;  ///< None for a function without a body, which is only ever pointed to.
  std::vector<Loop> loops;
  std::vector<Checkpoint> checkpoints;
  std::vector<std::pair<Where, std::string>> covers = {};  ///< Also those that cannot be reached.
  std::vector<Where> statements = {};                      ///< The same for the statements that do something.
  bool is_library = false;                                 ///< hone's own model of it. Its edges are nowhere.
  bool drops_const = false;  ///< It casts `const` away from the target of some pointer.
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
  bool is_input = false;  ///< It writes nothing, and is there to return anything.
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
  bool has_assertions = false;  ///< In the functions that it uses, even if `NDEBUG` has taken them out.
  std::uint64_t heap_alignment = 1;
};

}  // namespace hone::c::ir
