#pragma once

#include <any>
#include <functional>
#include <optional>
#include <utility>

#include "hone/checkers/property/detail/show.h"
#include "hone/checkers/property/detail/trial.h"
#include "hone/checkers/property/options.h"
#include "hone/checkers/property/result.h"
#include "hone/checkers/property/source.h"

namespace hone::property::detail {

/// A generator and its checks, without their types, so that running and shrinking are compiled once.
class Subject {
 public:
  virtual ~Subject() = default;
  /// Makes the current input, which the other two are about.
  virtual void generate(Choices& choices) = 0;
  virtual void evaluate(Trial& trial) = 0;
  virtual Counterexample<std::any> counterexample(const std::string& observed) const = 0;
};

/// Runs the trials, and then shrinks each violation.
Result<std::any> run(Subject& subject, const std::vector<Invariant>& invariants, const Options& options);

template <class Input>
using Evaluate = std::function<void(const Input&, Trial&)>;

template <class Input, class G>
class TypedSubject final : public Subject {
 public:
  TypedSubject(G& generator, const Evaluate<Input>& evaluate) : generator_(generator), evaluate_(evaluate) {}

  void generate(Choices& choices) override {
    Source source = SourceAccess::over(choices);
    input_.emplace(std::invoke(generator_, source));
  }
  void evaluate(Trial& trial) override { evaluate_(*input_, trial); }
  Counterexample<std::any> counterexample(const std::string& observed) const override {
    return {std::make_any<Input>(*input_), show_guarded(*input_), observed};
  }

 private:
  G& generator_;
  const Evaluate<Input>& evaluate_;
  std::optional<Input> input_;
};

template <class Input>
Result<Input> with_type(Result<std::any> erased) {
  const auto typed = [](const Counterexample<std::any>& example) {
    return Counterexample<Input>{std::any_cast<const Input&>(example.input), example.text, example.observed};
  };
  Result<Input> result{erased.seed,           erased.trials, erased.skipped, {}, std::move(erased.unchecked),
                       erased.checked_nothing};
  for (const Violation<std::any>& found : erased.violations) {
    result.violations.push_back({found.kind, found.description, found.check_threw, found.trial,
                                 typed(found.first), typed(found.shrunk)});
  }
  return result;
}

}  // namespace hone::property::detail
