#include "hone/checkers/property/detail/run.h"

#include <algorithm>

#include "hone/checkers/property/detail/shrink.h"

namespace hone::property::detail {
namespace {

/// Each costs the whole time limit.
constexpr int kMostTimeoutsWhileShrinking = 16;

/// What the trials have shown about one invariant.
struct Tally {
  bool decided = false;
  std::optional<Violation<std::any>> violation;
  Record record;
};

class Run {
 public:
  Run(Subject& subject, const std::vector<Invariant>& invariants, const Options& options)
      : subject_(subject), invariants_(invariants), options_(options), tallies_(invariants.size()) {
    trial_.observations.resize(invariants.size());
    result_.seed = options.seed;
  }

  Result<std::any> finish() && {
    Choices choices(options_.seed);
    // After an endless loop, more trials would mostly wait.
    while (!invariants_.empty() && result_.trials < options_.trials && !timed_out()) try_next(choices);
    for (std::size_t place = 0; place < invariants_.size(); ++place) conclude(place);
    return std::move(result_);
  }

 private:
  bool timed_out() const {
    return invariants_.back().kind == Kind::Terminates && is_failure(trial_.observations.back().outcome);
  }

  void try_next(Choices& choices) {
    choices.start_trial();
    subject_.generate(choices);
    trial_.reset();
    subject_.evaluate(trial_);
    ++result_.trials;
    if (trial_.skipped) ++result_.skipped;
    for (std::size_t place = 0; place < invariants_.size(); ++place) {
      const auto& [outcome, note] = trial_.observations[place];
      Tally& tally = tallies_[place];
      tally.decided |= outcome != Outcome::Unchecked;
      if (!is_failure(outcome) || tally.violation) continue;
      const Counterexample<std::any> example = subject_.counterexample(note);
      const auto& [kind, description] = invariants_[place];
      tally.violation = {kind, description, outcome == Outcome::CheckThrew, result_.trials, example, example};
      tally.record = {choices.taken(), choices.spans()};
    }
  }

  void conclude(std::size_t place) {
    Tally& tally = tallies_[place];
    // That an isolated run met no crash says nothing about the contract.
    const bool is_contracted = invariants_[place].kind < Kind::NoCrash;
    if (tally.violation || (is_contracted && tally.decided)) result_.checked_nothing = false;
    if (is_contracted && !tally.decided) result_.unchecked.push_back(invariants_[place]);
    if (!tally.violation) return;
    shrink_violation(place, *tally.violation, std::move(tally.record));
    result_.violations.push_back(std::move(*tally.violation));
  }

  void shrink_violation(std::size_t place, Violation<std::any>& violation, Record record) {
    const Outcome sought = violation.check_threw ? Outcome::CheckThrew : Outcome::Broken;
    int timeouts = 0;
    const auto fails = [&] {
      if (timeouts == kMostTimeoutsWhileShrinking) return false;
      trial_.reset();
      subject_.evaluate(trial_);
      if (timed_out()) ++timeouts;
      if (trial_.observations[place].outcome != sought) return false;
      violation.shrunk = subject_.counterexample(trial_.observations[place].note);
      return true;
    };
    shrink(
        std::move(record), options_.shrink_steps, [&](Choices& choices) { subject_.generate(choices); },
        fails);
  }

  Subject& subject_;
  const std::vector<Invariant>& invariants_;
  const Options& options_;
  std::vector<Tally> tallies_;
  Trial trial_;
  Result<std::any> result_;
};

}  // namespace

Result<std::any> run(Subject& subject, const std::vector<Invariant>& invariants, const Options& options) {
  return Run(subject, invariants, options).finish();
}

}  // namespace hone::property::detail
