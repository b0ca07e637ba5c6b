#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hone/core/context.h"
#include "hone/formalisms/sysml/detail/leeway.h"
#include "hone/formalisms/sysml/detail/tree.h"
#include "hone/formalisms/sysml/interval.h"
#include "hone/formalisms/sysml/measure.h"

/// A scope as terms: all that the interpreter and the tiers know of a model.
namespace hone::sysml::detail {

/// One step from an instance to one of its features.
struct Access {
  std::string name;
  std::optional<std::size_t> index = {};  ///< Among several instances, from 0.
  const Element* variant = nullptr;       ///< The one that is looked into.
  bool operator==(const Access&) const = default;
};

/// A free attribute, or a variation point.
struct Input {
  enum class Kind : std::uint8_t { Boolean, Integer, Real, Enum, Variant, String };
  enum class Origin : std::uint8_t {
    Chosen,       ///< By the user, or as a variation point.
    Valueless,    ///< The model gives it no value.
    Unmeasured,   ///< The same, and it belongs to a requirement, so it says nothing about the design.
    Overridable,  ///< It belongs to a reference, and the individual behind that may have any value.
    Count,        ///< How many values a feature has.
  };

  std::string name;
  Kind kind = Kind::Real;
  std::string type = {};
  Term variable = {};  ///< In the attribute's own unit. For a choice, the index of a literal, or of a text.
  Term read = {};      ///< What an expression that names the attribute sees.
  std::optional<Number> least = {};
  std::vector<const Element*> literals = {};
  std::string unit = {};
  std::optional<Number> usual = {};  ///< The value that the model gives it.
  std::vector<Access> path = {};     ///< From the scope. Empty if it lies outside.
  std::optional<Number> most = {};
  Origin origin = Origin::Chosen;
  bool comes_in = false;  ///< From outside, so it may change during a run.
  std::string place = {};

  const Element& literal(const Number& index) const {
    return *literals.at(static_cast<std::size_t>(index.to_int64().value_or(0)));
  }
  bool is_number() const { return kind == Kind::Integer || kind == Kind::Real; }
};

/// A value to show.
struct Reading {
  std::string name;
  std::optional<Term> term = {};                           ///< A truth value or a number.
  std::vector<std::pair<Term, std::string>> choices = {};  ///< Or one of these texts.
  std::vector<Reading> items = {};                         ///< Or else a sequence.
  std::string unit = {};
  Term shown = kTrue;
  bool is_text = false;  ///< The term is the index of a text.
};

struct Check {
  std::string name;
  std::string qualified = {};
  std::string place = {};
  std::string text = {};
  std::optional<std::size_t> requirement = {};
  Term applies = kTrue;  ///< It is part of this configuration.
  Term assumed = kTrue;
  Term holds = kTrue;
  Term fault = kFalse;  ///< Its assumptions cannot be evaluated, or they hold and it cannot.
  std::vector<Reading> readings = {};
  std::vector<std::string> notes = {};  ///< `where` lines.
  bool is_in_behaviour = false;         ///< It applies while a state is active or an action runs.
};

struct Requirement {
  std::string name;
  Term applies = kTrue;
  Term assumed = kTrue;  ///< With those of the requirements around it. It implies that they can be evaluated.
  bool is_selected = false;  ///< The user asked for it, so its assumptions also frame the asserts.
  bool is_outermost = false;
  const Element* element = nullptr;  ///< Set if it was brought to the scope from elsewhere.
};

/// State machines, as functions from one state to the next.
struct Machine {
  struct Step {
    std::vector<Term> next = {};  ///< For each variable.
    Term fault = kFalse;
    Leeway leeway = {};  ///< Until the departures are made of it.
  };
  /// A point at which the model allows more than the machine does. A run that comes to one rules out a proof.
  struct Departure {
    Term variable;  ///< True after such a step.
    std::string gap;
    std::string check;  ///< Empty if it bears on all.
  };
  struct Event {
    std::string name;
    Step step;
    std::vector<Input> payload = {};  ///< The values that come with it, as far as the step reads them.
  };

  std::vector<Term> variables;
  Step start;  ///< From all zeros.
  std::vector<Event> events;
  /// One round of the transitions that need no event, or else the passing of time up to the next deadline.
  Step settle;
  Term unsettled = kFalse;
  /// With timers: the place of the variable that holds the time yet to pass.
  std::optional<std::size_t> pending;
  Term next_deadline = {};  ///< Zero if no timer runs.
  std::vector<Number> durations;
  std::vector<Departure> departures;  ///< Their variables are the last ones.
};

struct Problem {
  std::vector<Input> inputs;
  std::vector<std::pair<std::vector<Access>, std::string>> given;  ///< What `--input` sets, in SysML.
  std::vector<Check> checks;
  std::vector<std::string> unchecked;  ///< The names of the checks that have no meaning here.
  std::vector<Requirement> requirements;
  std::vector<Check> rules;  ///< What `--assume` names.
  std::vector<Reading> attributes;
  std::optional<Machine> machine;
  bool machine_has_gaps = false;  ///< So it may change attributes in ways that are not modelled.

  Term broken = kFalse;                 ///< An attribute cannot be evaluated.
  std::map<Term, std::string> hazards;  ///< The conditions that faults are made of, and what each means.
  std::vector<Term> flags;              ///< Variables that are always true, and stand for certain faults.
  std::vector<Term> gap_flags;          ///< Those that stand for gaps.
  std::vector<Term> caveats;            ///< Those that mark values of which only some cases are checked.
  std::map<Term, Function> functions;   ///< Arrays that stand for them: `f(x, y)` is `f[x][y]`.
  std::vector<std::string> gaps;
  /// For each check that is a gap only for want of a value: its name, and that of the attribute.
  std::vector<std::pair<std::string, std::string>> unmeasured;
  std::vector<std::string>
      texts;  ///< The strings of the model. Each greater index stands for another string.
};

/// The string with this index.
std::string text_at(const Problem& problem, const Number& index);
/// A value of an input, as a report shows it.
Measure measure_of(const Problem& problem, const Input& input, const Number& value);
/// The inverse. Nothing if the input can have no such value.
std::optional<Number> value_of(const Problem& problem, const Input& input, const Measure& measure);
/// That the variable of the input has a value of its type.
Term is_well_typed(Context& ctx, const Input& input);

}  // namespace hone::sysml::detail
