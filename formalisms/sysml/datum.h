#pragma once

#include <vector>

#include "hone/core/term.h"
#include "hone/formalisms/sysml/detail/standard_library.h"
#include "hone/formalisms/sysml/detail/tree.h"

namespace hone::sysml::detail {

struct Instance;

/// Thrown on what is unresolved or has no meaning here. Whoever catches it records it.
struct Gap : std::runtime_error {
  Gap(const Span& at, const std::string& what);

  std::string unmeasured;  ///< If the gap is only that an attribute has no value: its name.
};

struct Circular : Gap {
  using Gap::Gap;
};

Gap unresolved(const Path& path);

/// What an expression is in every configuration at once.
struct Datum {
  enum class Kind : std::uint8_t { Boolean, Number, Object, Sequence };
  struct Option {
    Term when;
    Instance* instance;
    bool operator==(const Option&) const = default;
  };

  Kind kind = Kind::Sequence;
  Term term = {};        ///< A number is in base units.
  Term fault = kFalse;   ///< When it cannot be evaluated. A sequence's covers its items'.
  Term present = kTrue;  ///< Of an item.
  Dimension dimension = {};
  bool has_unit = false;  ///< A unit was written, so a bare number will not do beside it.
  /// As in `mass * 9.81`, where the number may stand for a quantity.
  bool has_bare_factor = false;
  std::vector<Option> options = {};  ///< Parts, literals, variants and strings. They exclude each other.
  std::vector<Datum> items = {};     ///< None is a sequence.
  /// The factor of the unit that the model gives it in. None where that is open, as in `1 [m] + 1 [mm]`.
  std::optional<Number> unit_factor = {};
  std::string nature = {};          ///< As in `Unit`.
  bool has_open_dimension = false;  ///< It is made of a quantity of which the model gives no kind.
  /// It comes from this usage, which is taken to have one value, but may have any number.
  const Element* uncounted = nullptr;

  static Datum boolean(Term term, Term fault = kFalse) { return {Kind::Boolean, term, fault}; }
  static Datum number(Term term, Term fault = kFalse) { return {Kind::Number, term, fault}; }
  static Datum object(Instance& instance) { return {.kind = Kind::Object, .options = {{kTrue, &instance}}}; }
};

}  // namespace hone::sysml::detail
