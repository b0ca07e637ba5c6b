#pragma once

#include <map>

#include "hone/core/timed/replay.h"
#include "hone/tests/formalisms/support.h"

namespace hone::test {

/// An UPPAAL model, and what the interpreter makes of runs through it.
class Uppaal {
 public:
  using Steps = std::vector<TimedNetwork::Counterexample::Step>;

  explicit Uppaal(const std::string& text, const ReadOptions& options = {.property = "E<> true"})
      : network_(std::get<TimedNetwork>(read(ctx_, "model", text, options))) {}

  const TimedNetwork& network() const { return network_; }

  /// The message of the error that ends the run, "bad" if it ends in a bad state, or else what is wrong with
  /// it.
  std::string outcome(const Steps& steps, const Number& last_delay = 0) {
    TimedNetwork::Counterexample run{{}, steps, last_delay};
    for (const TimedNetwork::Process& process : network_.processes) {
      run.start.push_back(std::ranges::find_if(process.locations, &TimedNetwork::Location::initial) -
                          process.locations.begin());
    }
    if (const Fault fault = replay(ctx_, network_, run,
                                   [&](std::size_t /*steps*/, const Valuation& state) { last_ = state; }))
      return *fault;
    const std::int64_t error = *last_.at(network_.fault).number().to_int64();
    return error == 0 ? "bad" : network_.faults.at(error - 1).message;
  }

  /// At the end of the last run.
  std::int64_t value(const std::string& cell) const {
    const std::vector<std::string> names = network_.state_names();
    return *discrete_part(network_, last_).at(std::ranges::find(names, cell) - names.begin()).to_int64();
  }

 private:
  Context ctx_;
  TimedNetwork network_;
  Valuation last_;
};

/// The declarations are line 1, and the labels of the only edge start line 2.
inline std::string with_edge(const std::string& declarations, const std::string& labels) {
  return declarations + " process P() { state a, b; init a; trans a -> b {\n" + labels + " }; } system P;";
}

inline const Uppaal::Steps kFirstEdge{{0, {{0, 0}}}};

}  // namespace hone::test
