#pragma once

#include <deque>
#include <variant>

#include "hone/core/timed/network.h"
#include "hone/formalisms/uppaal/detail/language.h"

// A model as written, in either format.
namespace hone::detail::uppaal {

using Phrases = std::vector<const Syntax*>;
using Names = absl::flat_hash_set<std::string_view>;

struct TypeSyntax;

/// A variable, a parameter, a field or the name of a type.
struct Declarator {
  const TypeSyntax* type = nullptr;
  Token name = {};
  Phrases dimensions = {};  ///< Each is a size or a type.
  const Syntax* initialiser = nullptr;
  bool reference = false;
  bool names_type = false;
};

struct TypeSyntax {
  Token start = {};
  bool constant = false;
  bool urgent = false;
  bool broadcast = false;
  bool hybrid = false;
  const Syntax* base = nullptr;  ///< Null for a struct, and for the `const N` of the 3.x syntax.
  std::vector<Declarator> fields = {};
};

/// `name : type`, in a `select` or a `for`.
struct Binder {
  Token name = {};
  const Syntax* type = nullptr;
};

struct Statement {
  enum class Kind : std::uint8_t {
    Evaluate,
    Declare,
    Block,
    If,
    While,
    Do,
    ForEach,
    Return,
    Break,
    Continue,
    Assert
  };

  Kind kind = Kind::Block;
  Token start = {};
  Phrases expressions = {};           ///< What is evaluated, tested or returned.
  std::vector<Statement> parts = {};  ///< The second part of a `While` is the step of a `for`.
  std::vector<Declarator> declarators = {};
  Binder binder = {};
};

struct Function {
  Declarator result;
  std::vector<Declarator> parameters = {};
  Statement body = {};
  Names written = {};  ///< Every name that the body may assign to.
  std::size_t returns = 0;
  bool has_breaks = false;  ///< Or a `continue`.
};

using Declaration = std::variant<Declarator, Function>;

struct Template {
  struct Location {
    Token name;
    Phrases invariant = {};
    TimedNetwork::Location::Kind kind = TimedNetwork::Location::Kind::Normal;
    bool is_branch_point = false;
  };
  struct Edge {
    Token start;
    LocationId source = 0;
    LocationId target = 0;
    std::vector<Binder> selects = {};
    Phrases guard = {};
    const Syntax* channel = nullptr;
    bool sends = false;
    Phrases updates = {};
    /// Of the branch that it goes on with, which does not see the names of `selects`.
    std::vector<Binder> branch_selects = {};
    Phrases branch_updates = {};
  };

  Token name;
  std::vector<Declarator> parameters = {};
  std::vector<Declaration> declarations = {};
  std::vector<Location> locations = {};
  LocationId initial = 0;
  std::vector<Edge> edges = {};
  Names written = {};
  /// Only for an instantiation, `name(parameters) = base(arguments)`, which has no body.
  std::optional<Token> base = {};
  Phrases arguments = {};
};

/// Replaces each branch point by an edge for each way through it.
void join_branches(Template& automaton);

struct ChannelPriority {
  const Syntax* channels;  ///< Null for `default`.
  std::uint32_t level;
};

struct Document {
  std::vector<std::variant<Declaration, Template>> items;
  std::vector<Token> system;
  std::vector<std::uint32_t> system_priorities;
  std::vector<ChannelPriority> channel_priorities;
  Phrases before_update;
  Phrases after_update;
  /// It has something that only the 3.x syntax allows, where parameters are references without a `&`.
  bool old_syntax = false;
  /// The first `not` or `and` whose operands were others before UPPAAL 4.1.
  std::optional<Token> rebound_word;
  Names functions_with_references;
  Names charts;  ///< The names of live sequence charts, which are harmless unless the system uses them.

  // What the above points into.
  std::deque<Excerpt> excerpts;
  std::deque<Parser> parsers;
  std::deque<TypeSyntax> types;
};

void parse_xta(const Source& source, Document& document);
void parse_xml(const Source& source, Document& document);
/// The formulas of an XML model, blank ones too.
std::vector<Excerpt> embedded_queries(const Source& source);

}  // namespace hone::detail::uppaal
