#pragma once

#include "hone/formalisms/sysml/detail/interval_tape.h"
#include "hone/formalisms/sysml/measure.h"

namespace hone::sysml::detail {

/// A value for each input, and then for each variable of the machine.
using Configuration = std::vector<Number>;

enum class Outcome : std::uint8_t { Absent, Vacuous, Pass, Violated, Error };

/// The variables that a configuration gives values to. During an event, those of its payload follow.
std::vector<Term> variables_of(const Problem& problem, std::span<const Input> payload = {});

/// The interpreter, which alone decides what a configuration violates.
class Oracle {
 public:
  Oracle(Context& ctx, const Problem& problem);

  /// For each check. All are absent if the configuration breaks a rule. It is valid until the next call.
  const std::vector<Outcome>& judge(const Configuration& configuration);
  /// About the configuration that was judged last, which must still exist.
  bool keeps_rules() { return tape_.truth(0) == true; }
  bool applies(std::size_t requirement) { return tape_.truth(first_requirement_ + requirement) == true; }

  /// What makes the fault true.
  std::string explain(Term fault, const Configuration& configuration,
                      std::span<const Input> payload = {}) const;
  /// Those that have a value in this configuration.
  std::vector<Measure> measure(std::span<const Reading> readings, const Configuration& configuration) const;

 private:
  Outcome outcome(std::size_t check);

  Context& ctx_;
  const Problem& problem_;
  IntervalTape tape_;
  std::size_t first_requirement_;
  std::vector<Outcome> outcomes_;
};

/// When a check is evaluated and false, and when it is not in the way of a valid configuration.
Term fails(Context& ctx, const Check& check);
Term passes(Context& ctx, const Check& check);
/// Whether one of the variables occurs in the term.
bool mentions(const Context& ctx, Term term, std::span<const Term> variables);
Term rules_hold(Context& ctx, const Problem& problem);

}  // namespace hone::sysml::detail
