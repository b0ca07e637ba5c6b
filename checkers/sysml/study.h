#pragma once

#include <memory>
#include <span>

#include "hone/checkers/options.h"
#include "hone/checkers/sysml/report.h"
#include "hone/formalisms/sysml/model.h"
#include "hone/solver/solver.h"

namespace hone::sysml {

/// What the interpreter says of one configuration.
struct Judgement {
  struct Check {
    enum class Outcome : std::uint8_t {
      Passed,
      Violated,
      Vacuous,  ///< An assumption of its requirement is false.
      Absent,   ///< Its variant is not chosen, its state is not active, or the configuration breaks a rule.
      Unknown,  ///< It runs into an error or a gap.
    };

    std::string name;
    Outcome outcome = Outcome::Unknown;
  };

  std::vector<Check> checks = {};
  std::vector<std::string> violations = {};  ///< The names of those that are violated.
  std::vector<Measure> values = {};          ///< The attributes of the scope.
  std::vector<std::string> errors = {};
};

/// One scope, for a program that asks its own questions. These are the pieces that `verify` is made of.
///
/// `bindings` give values to free attributes and variation points, by the names and in the units of a report.
/// Any other keeps the value that the model gives it, or else takes the simplest. A name, a value or an event
/// that does not fit throws `InputError`, and a limit of the session throws `Interrupted`.
class Study {
 public:
  /// The options are those of `hone verify`, and must have a `scope`. The session must outlive the study.
  /// Throws `Unsupported` if the scope is too large to be instantiated.
  Study(Session& session, const Model& model, const Options& options);
  Study(Study&& other) noexcept;
  Study& operator=(Study&& other) noexcept;
  ~Study();

  /// With a machine, it judges the states that the last event leads through.
  Judgement judge(const std::vector<Measure>& bindings, const std::vector<Event>& events = {});
  /// Of the free attributes.
  std::vector<Domain> domains();
  /// The signals, each with a few payloads if it has any; the steps of actions; and the fixed durations.
  std::vector<Event> events();
  /// Where each check flips along each free number, starting from the bindings. A check that depends on a
  /// machine has none.
  std::vector<Boundary> boundaries(const std::vector<Measure>& bindings);
  /// What the model has that is not modelled.
  std::vector<std::string> gaps() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace hone::sysml
