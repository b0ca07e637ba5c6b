#include "hone/checkers/property/isolated.h"

#include <sstream>
#include <stdexcept>

#include "hone/checkers/property/detail/isolation.h"

namespace hone::property::detail {
namespace {

std::string encode(const Trial& trial) {
  std::string text = trial.skipped ? "1" : "0";
  for (const auto& [outcome, note] : trial.observations) {
    const std::string sent = is_failure(outcome) ? note : "";
    text += ' ' + std::to_string(static_cast<int>(outcome)) + ' ' + std::to_string(sent.size()) + ':' + sent;
  }
  return text;
}

void decode(const std::string& text, Trial& trial) {
  std::istringstream in(text);
  in >> trial.skipped;
  for (auto& [outcome, note] : trial.observations) {
    int code = 0;
    std::size_t size = 0;
    in >> code >> size;
    outcome = static_cast<Outcome>(code);
    note.resize(std::min(size, text.size()));
    in.ignore().read(note.data(), static_cast<std::streamsize>(note.size()));
  }
}

/// Inputs are made in this process, so it has the one that a child died on, and can shrink it as any other.
class IsolatedSubject final : public Subject {
 public:
  IsolatedSubject(Subject& inner, std::chrono::milliseconds time_limit)
      : inner_(inner), time_limit_(time_limit) {}

  void generate(Choices& choices) override { inner_.generate(choices); }

  void evaluate(Trial& trial) override {
    const auto work = [&] {
      inner_.evaluate(trial);
      return encode(trial);
    };
    const ChildEnd end = run_in_child(work, time_limit_);
    const std::size_t last = trial.observations.size() - 1;
    switch (end.how) {
      case ChildEnd::How::Answered: decode(end.text, trial); break;
      case ChildEnd::How::Died: trial.observations[last - 1] = {Outcome::Broken, end.text}; break;
      case ChildEnd::How::TimedOut: trial.observations[last] = {Outcome::Broken, end.text}; break;
    }
  }

  Counterexample<std::any> counterexample(const std::string& observed) const override {
    return inner_.counterexample(observed);
  }

 private:
  Subject& inner_;
  std::chrono::milliseconds time_limit_;
};

}  // namespace

Result<std::any> run_isolated(Subject& subject, std::vector<Invariant> invariants, const Options& options,
                              std::chrono::milliseconds time_limit) {
  if (time_limit.count() <= 0) throw std::invalid_argument("check_isolated: the time limit must be positive");
  if (!invariants.empty()) {
    invariants.push_back({Kind::NoCrash, "the function and its checks do not end the process"});
    invariants.push_back({Kind::Terminates, "the function and its checks end within the time limit"});
  }
  IsolatedSubject isolated(subject, time_limit);
  return run(isolated, invariants, options);
}

}  // namespace hone::property::detail
