#include <bit>

#include "hone/analysis/engines/bits/detail/random_runs.h"
#include "hone/analysis/engines/bits/engines.h"

namespace hone::bits {
namespace {

class RandomEngine final : public Engine<Netlist> {
 public:
  RandomEngine(Session& session, Netlist netlist, std::uint64_t seed)
      : session_(session), netlist_(std::move(netlist)), seed_(seed) {}

  Result<Netlist> check() override {
    for (; work_ < kMostWork; ++round_) {
      if (std::optional<Counterexample> run = try_round()) return Unsafe<Counterexample>{std::move(*run)};
    }
    return Unknown{"no progress: random runs found no counterexample"};
  }

 private:
  /// In gates. It takes about a tenth of a second.
  static constexpr std::uint64_t kMostWork = 100'000'000;

  std::optional<Counterexample> try_round() {
    const std::size_t steps = std::size_t{16} << std::min<std::uint64_t>(round_ / 2, 10);
    RandomRuns runs(netlist_, seed_ + round_);
    for (std::size_t time = 0; time < steps && runs.alive() != 0 && work_ + runs.work < kMostWork; ++time) {
      session_.budget.poll();
      runs.evaluate();
      if (const Simulator::Lanes bad = runs.alive() & runs.simulator()[netlist_.bad]; bad != 0) {
        Counterexample run = run_of(std::countr_zero(bad), time);
        if (replay(netlist_, run, true, [](std::size_t /*time*/, std::size_t /*input*/) {
              return false;
            }).reaches_bad)
          return run;
        break;
      }
      runs.simulator().advance();
    }
    work_ += runs.work + 1000;
    return std::nullopt;
  }

  Counterexample run_of(int lane, std::size_t last) const {
    RandomRuns runs(netlist_, seed_ + round_);
    const auto bit = [&](Lit lit) { return (runs.simulator()[lit] >> lane) % 2 == 1; };
    Counterexample run;
    for (const Latch& latch : netlist_.latches) run.start.push_back(bit(latch.lit));
    while (run.inputs.size() <= last) {
      runs.evaluate();
      std::ranges::transform(netlist_.inputs, std::back_inserter(run.inputs.emplace_back()), bit);
      runs.simulator().advance();
    }
    return run;
  }

  Session& session_;
  Netlist netlist_;
  std::uint64_t seed_;
  std::uint64_t round_ = 0;
  std::uint64_t work_ = 0;
};

}  // namespace

std::unique_ptr<Engine<Netlist>> make_random(Session& session, Netlist netlist, std::uint64_t seed) {
  return std::make_unique<RandomEngine>(session, std::move(netlist), seed);
}

}  // namespace hone::bits
