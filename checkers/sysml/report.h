#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hone/formalisms/sysml/measure.h"
#include "hone/formalisms/sysml/tier.h"

namespace hone::sysml {

enum class Status : std::uint8_t { Violated, Proven, Clean };

/// A signal, as `go` or with its payload as `Fill(level = 3)`; a step of an action; or an advance of the
/// clock in seconds.
using Event = std::variant<std::string, Number>;

/// The interpreter has found every one of them violated.
struct Counterexample {
  struct Violation {
    std::string name;
    std::string place;  ///< `file:line:column`
    std::string text;
    std::vector<Measure> values;     ///< Of what the text names.
    std::vector<std::string> notes;  ///< `where` lines.
  };

  Tier source = Tier::Hunt;
  std::vector<Measure> bindings = {};
  std::vector<Measure> selection = {};
  std::vector<Event> events = {};
  std::vector<Violation> violated = {};
  std::vector<Measure> values = {};  ///< The attributes of the scope, as measured.
  /// The bindings that the violations read, and that are free only because the model gives them no value.
  std::vector<std::string> unmeasured = {};
};

/// A check that is neither violated nor met, since it waits for values that the model does not give.
struct Unmeasured {
  std::string check;
  std::vector<std::string> attributes;
};

/// The least upper bound of a free attribute among the valid configurations.
struct Bound {
  std::string attribute;
  std::optional<Number> value = {};  ///< None if it is unbounded.
  std::string unit = {};
  bool is_attained = false;
  std::string binding_constraint = {};  ///< Without this check the bound would move. Empty if there is none.
};

struct Proof {
  enum class Outcome : std::uint8_t { ProvenSafe, Violation, Unknown };

  std::string check;
  Outcome outcome = Outcome::Unknown;
  bool is_conditional = false;  ///< It is safe only while the other checks hold.
  Tier source = Tier::Prove;
  /// The bound that this check sets, or else the first on an attribute that it depends on.
  std::optional<Bound> bound = {};
};

struct Domain {
  std::string name;
  std::string kind;  ///< `Real`, `Integer`, `Natural`, `Boolean`, `String` or `enum`.
  std::optional<Number> lo = {};
  std::optional<Number> hi = {};
  std::vector<std::string> literals = {};
  std::string unit = {};
  std::vector<std::string> mined_from = {};
  bool is_fallback = false;
};

/// Where a check flips. For an integer it is the violating neighbour.
struct Boundary {
  std::string attribute;
  Number value;
  std::string unit;
  std::string violated;
};

struct Coverage {
  int strength = 0;
  std::vector<std::vector<Measure>> rows = {};
  std::size_t violated_rows = 0;
  std::uint64_t tuples = 0;  ///< The valid ones, which are all covered.
  /// The rest is set only if every mix was evaluated.
  std::optional<std::uint64_t> exhaustive = {};
  std::optional<double> recall = {};
  std::uint64_t feasible = 0;
  std::map<std::string, std::uint64_t> failures = {};  ///< In how many mixes each check fails.
};

struct Report {
  std::string scope;
  std::uint64_t seed = 0;
  Status status = Status::Clean;
  /// False if it is clean, but a check was never evaluated, the model has a gap or an error, or a limit cut
  /// the search short.
  bool is_conclusive = false;
  std::vector<Tier> tiers = {};
  std::uint64_t evaluated = 0;  ///< Configurations and states.
  std::vector<std::string> violations = {};
  std::vector<std::string> vacuous = {};
  std::vector<Counterexample> counterexamples = {};
  std::vector<Proof> proofs = {};
  std::vector<Bound> bounds = {};
  std::vector<Domain> domains = {};
  std::vector<Boundary> boundaries = {};
  std::optional<Coverage> coverage = {};
  std::vector<std::string> gaps = {};
  std::vector<std::string> errors = {};
  std::vector<std::string> rejections = {};  ///< As in `hone::Report`.
  std::string individuals = {};              ///< The counterexamples, as a SysML package.
  std::vector<Unmeasured> unmeasured = {};
  /// The files and the options that give this report again. An option that adds up comes once for each value.
  std::vector<std::string> files = {};
  std::vector<std::pair<std::string, std::string>> options = {};
};

std::string_view to_string(Tier tier);
std::string_view to_string(Status status);
std::string_view to_string(Proof::Outcome outcome);
/// `launch`, or `advance 2.5`.
std::string to_string(const Event& event);

}  // namespace hone::sysml
