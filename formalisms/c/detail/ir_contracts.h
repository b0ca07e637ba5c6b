#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hone/formalisms/c/detail/ir.h"

/// The contracts of a C program, beside its `Unit`. Like that, it uses the standard library only.
namespace hone::c::ir {

/// The text of a `HONE_REFINE` or a `HONE_ALIAS`, parsed.
struct Predicate {
  struct Node {
    enum class Kind : std::uint8_t {
      Name,
      Number,
      Quoted,
      Call,
      Group,
      Prefix,
      Binary,
      Choice,
      Member,
      Index
    };
    Kind kind;
    std::string word;  ///< The name, the literal or the operator; `.name` or `->name` for a member.
    std::uint32_t word_at;
    std::uint32_t begin;
    std::uint32_t end;
    int level;  ///< A higher one binds more tightly.
    std::vector<std::uint32_t> children = {};
  };
  struct Fault {
    std::uint32_t at;
    std::string message;
  };

  std::string text;
  std::vector<Node> nodes = {};  ///< The last is the root.
  std::optional<Fault> fault = {};
  std::uint32_t scope = 0;  ///< The file whose compilation met it, and whose aliases it may use.

  // Of an alias.
  std::string name = {};
  std::vector<std::string> parameters = {};
  Where where = {};
};
using ParsePredicate = std::function<Predicate(const std::string& text, bool is_alias)>;

/// How a value is written. Two that are written alike are the same only if their identities are.
struct Phrase {
  std::string text;
  std::string identity;
};

/// A predicate, said of something.
struct Claim {
  std::uint32_t predicate;
  std::map<std::string, Phrase> names;
};

struct Obligation {
  /// A scalar that holds a value worth showing when the obligation is violated.
  struct Shown {
    std::string name;
    ObjectId object;
  };
  Where where;
  FunctionId function;
  std::vector<Claim> expected;
  std::vector<Claim> found = {};
  std::string known = {};  ///< Such as `mode == 4`.
  std::vector<Shown> shown = {};
  bool is_written = true;  ///< False where a function runs into its closing brace.
};

/// A function, or the initialiser of a static object, that is checked by itself.
struct Subject {
  struct Parameter {
    std::string name;
    ObjectId object;  ///< In `start`. A number there is never written.
  };
  std::string name;
  FunctionId function;
  FunctionId start;  ///< Makes up its arguments, assumes its contract and calls it.
  bool has_contract = false;
  std::vector<Parameter> parameters = {};
  /// A declaration that needs no header. Empty if it takes or returns a struct.
  std::string head = {};
  bool is_static = false;
};

/// A refined place whose address the program lets out. Each function does nothing unless a run has chosen to
/// watch that place, by setting the static pointer `ghost`.
struct Watch {
  ObjectId ghost;
  FunctionId recheck;
  FunctionId trust;
  FunctionId kept;  ///< It takes a pointer.
};

struct Static {
  std::optional<FunctionId>
      initialiser;  ///< It also declares the object. Nothing if that is defined elsewhere.
  bool is_constant = false;
  bool is_private = false;  ///< Other files cannot name it.
};

struct Contracts {
  std::vector<Predicate> predicates;
  std::map<std::pair<std::uint32_t, std::string>, std::uint32_t> aliases;  ///< By scope and name.
  std::vector<Obligation> obligations;
  std::vector<Subject> subjects;
  std::vector<Watch> watches;
  std::map<ObjectId, Static> statics;
  /// Just past each statement, expression or alias that a diagnostic may point to, by the file, line and
  /// column of its start.
  std::map<std::array<std::uint32_t, 3>, Where> ends;
  bool has_constructors = false;  ///< Something runs before `main`.
};

}  // namespace hone::c::ir
