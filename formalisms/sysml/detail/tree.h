#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hone/formalisms/source.h"

/// SysML v2 text as it was written: nothing here is resolved. The many spellings of one thing are one node.
namespace hone::sysml::detail {

struct Span {
  const Source* source = nullptr;
  std::size_t begin = 0;
  std::size_t end = 0;

  std::string_view text() const { return source->text().substr(begin, end - begin); }
  Position position() const { return source->position(begin); }
};

/// `a::b.c` has three segments. Quotes and escapes are gone.
struct Path {
  std::vector<std::string> segments = {};
  Span span = {};
  bool is_global = false;  ///< Written after `$::`, which is no segment.
};

struct Element;

struct Expression {
  enum class Kind : std::uint8_t {
    Boolean,   ///< `text` is `true` or `false`.
    Number,    ///< `text` as written, such as `12`, `.5` or `1.5E-3`.
    String,    ///< `text` without quotes and escapes.
    Infinity,  ///< `*`
    Sequence,  ///< `(a, b)`; without operands, `null` or `()`. Parentheses around one value leave no node.
    Name,      ///< `name`, whose segments were joined by `::`.
    Member,    ///< `operand.name`
    Call,      ///< `name(operands)`. So are `x->name(y)`, `x->name {...}`, `x->name f`, and, as `collect` and
               ///< `select`, `x.{...}` and `x.?{...}`.
    Construct,  ///< `new name(operands)`
    Operator,   ///< `text` is the sign or word, with one or two operands; `if` has three; `#` is `a#(i)`.
    Quantity,   ///< `operand [operand]`
    Classify,  ///< `text` is `istype`, `hastype`, `as`, `meta`, `@`, `@@`, `all` or `metadata`; `name` is the
               ///< type. The operand may be missing.
    Body,      ///< `{ in x; x > 0 }`, as the anonymous calc `body`.
  };

  Kind kind = Kind::Sequence;
  std::string text = {};
  Path name = {};
  std::vector<const Expression*> operands = {};
  std::vector<Path> operand_names = {};  ///< For `f(a = 1, b = 2)`, one for each operand; otherwise none.
  const Element* body = nullptr;
  Span span = {};
};

/// `accept name : type via port`, `accept after value`, `accept at value` or `accept when value`.
struct Trigger {
  enum class Kind : std::uint8_t { Signal, After, At, When };

  Kind kind = Kind::Signal;
  std::string name = {};  ///< Of the payload. In `accept X`, X is the type.
  Path type = {};
  const Expression* value = nullptr;
  const Expression* via = nullptr;
  const Element* payload = nullptr;  ///< The usage that has `name` and `type`.
  Span span = {};
};

struct Element {
  enum class Kind : std::uint8_t {
    Package,  ///< Also a whole file, without a name.
    Import,   ///< Of `target`. Also `expose`.
    Alias,    ///< For `target`.
    Definition,
    Usage,
    /// `transition first source accept trigger if guard do effect then target`. The short forms in the body
    /// of a state, such as `accept X then b;` or `if g then b;`, have no `source`. So is every succession:
    /// `first a then b;`, `first a;` (no `target`), `then b;` and `else b;` (no `source`).
    Transition,
    Annotation,  ///< Documentation, comments, representations, metadata, filters and dependencies.
  };
  /// The word of a definition or usage. The usages that only relate others, such as connections, flows and
  /// allocations, have none here, and are `Other`.
  enum class Keyword : std::uint8_t {
    None,  ///< As in `ref x;`, `in x : Real;` or `:>> mass = 2;`
    Attribute,
    Enum,  ///< Also each literal of an `enum def`, with or without the word.
    Part,
    Item,
    Port,
    Occurrence,  ///< Also an individual, snapshot, time slice or event with no other word.
    Calc,
    Constraint,   ///< Also whatever is asserted, assumed or required.
    Requirement,  ///< Also a concern, a viewpoint, an objective, and whatever is satisfied, verified or
                  ///< framed.
    Case,         ///< Also analysis, verification and use cases.
    State,        ///< Also whatever is exhibited.
    Action,       ///< Also whatever is performed, and `entry;` alone.
    Assign,       ///< `assign operands[0] := operands[1]`
    Send,         ///< `send operands[0] ...`; the operand may be missing.
    Accept,       ///< With `trigger`.
    If,           ///< `if operands[0] branches[0] else branches[1]`
    Loop,         ///< `while`, `loop` or `for`.
    Control,      ///< `fork`, `join`, `merge`, `decide` or `terminate`.
    Binding,      ///< `bind source = target`
    Other,
  };
  /// What a usage is to its owner.
  enum class Role : std::uint8_t {
    None,
    Subject,
    Actor,  ///< Also a stakeholder.
    Objective,
    Return,
    Assert,
    Assume,
    Require,  ///< Also `frame`.
    Satisfy,  ///< With or without `assert`. `operands` holds what follows `by`, if anything does.
    Verify,
    Entry,
    Do,
    Exit,
    Exhibit,
    Perform,  ///< Also `include`.
  };
  enum class Direction : std::uint8_t { None, In, Out, InOut };
  /// `= x`; `:= x`; `default x`, `default = x` or `default := x`.
  enum class Binds : std::uint8_t { Always, Initially, ByDefault };
  /// `import A;`, `import A::*;`, `import A::**;` or `import A::*::**;`
  enum class Reach : std::uint8_t { Itself, Members, ItselfAndAllWithin, AllWithin };

  Kind kind = Kind::Usage;
  Keyword keyword = Keyword::None;
  Role role = Role::None;
  Direction direction = Direction::None;
  Binds binds = Binds::Always;
  Reach reach = Reach::Itself;

  bool is_private = false;
  bool is_abstract = false;
  bool is_reference = false;  ///< `ref`
  bool is_variation = false;
  bool is_variant = false;
  bool is_individual = false;
  bool is_portion = false;   ///< A snapshot or a time slice.
  bool is_parallel = false;  ///< Of a state.
  bool is_negated = false;   ///< `assert not`, `not satisfy`.
  bool is_else = false;      ///< `else b;`
  bool follows = false;      ///< Declared after `then`, as in `then state b;`
  bool is_filtered = false;  ///< An import with a condition in brackets.
  bool is_end = false;

  std::string name = {};
  std::string short_name = {};
  std::vector<Path> types = {};        ///< `:`, `defined by`
  std::vector<Path> specialises = {};  ///< `:>`, `specializes`, `subsets`
  std::vector<Path> redefines = {};    ///< `:>>`, `redefines`
  /// `::>`, `references`; and the bare name in `require r;`, `assert c;`, `satisfy r;`, `verify r;`,
  /// `perform a;`, `exhibit s;`, `entry a;`, `do a`, `variant v;`, `event e;` and the like.
  std::vector<Path> references = {};

  const Expression* lower = nullptr;  ///< Of the multiplicity. `[4]` and `[*]` have only `upper`.
  const Expression* upper = nullptr;
  const Expression* value = nullptr;
  const Expression* result = nullptr;  ///< What ends the body of a calc, constraint or case.
  std::vector<const Expression*> operands = {};
  std::vector<const Element*> branches = {};  ///< Actions; the second may be another `If`.

  Path source = {};
  Path target = {};
  std::vector<Path> further_ends = {};  ///< Of `connect (a, b, c)`, after `source` and `target`.
  std::optional<Trigger> trigger = {};
  const Expression* guard = nullptr;
  const Element* effect = nullptr;

  const Element* owner = nullptr;  ///< Of a member, a branch, an effect, and the body in an expression.
  std::vector<const Element*> members = {};
  Span span = {};  ///< From its first word to its `;` or `}`.
  /// Every reserved word of its own text outside expressions, and each `=>` and `~`. The cursor gathers them,
  /// so no rule of the parser can drop one.
  std::vector<Span> words = {};

  bool says(std::string_view word) const { return std::ranges::count(words, word, &Span::text) > 0; }
};

/// One file. The source must outlive it.
struct Tree {
  /// Neither elements nor expressions nest more deeply, so walks may recurse.
  static constexpr int kMaxDepth = 1000;

  const Element* root = nullptr;
  std::deque<Element> elements = {};
  std::deque<Expression> expressions = {};
};

/// Throws `InputError`.
Tree parse(const Source& source);

}  // namespace hone::sysml::detail
